import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../page/static/connection.js";

async function connected(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const sockets = [];
  const open = () => {
    const socket = { sent: [], send: (text) => socket.sent.push(JSON.parse(text)), close() {} };
    socket.say = (message) => socket.onmessage({ data: JSON.stringify(message) });
    sockets.push(socket);
    return socket;
  };
  const heard = [];
  const connection = new Connection(open, { hello: async () => ({ proof: "p" }), receive: (m) => heard.push(m), changed() {} });
  await connection.connect();
  sockets[0].onopen();
  sockets[0].say({ welcome: { ticket: "t" }, state: { done: 0 } });
  return { connection, sockets, heard };
}

const numbers = (messages) => messages.flatMap((message) => message.n ?? []);

test("inputs are sent at once, numbered, without waiting for an answer", async (t) => {
  const { connection, sockets } = await connected(t);
  for (let i = 0; i < 3; i++) connection.send({ do: "left" });
  assert.deepEqual(numbers(sockets[0].sent), [1, 2, 3]);
  sockets[0].say({ state: { done: 2 } });
  assert.deepEqual(numbers(connection.unanswered), [3]);
});

test("a new socket shows the ticket, and gets what the server has not done", async (t) => {
  const { connection, sockets } = await connected(t);
  connection.send({ do: "left" });
  connection.send({ do: "up" });
  sockets[0].onclose();
  connection.send({ do: "down" });
  t.mock.timers.tick(100);
  sockets[1].onopen();
  sockets[1].say({ welcome: { ticket: "t" }, state: { done: 1 } });
  assert.deepEqual(sockets[1].sent, [{ ticket: "t" }, { do: "up", n: 2 }, { do: "down", n: 3 }]);
});

test("a server that owes an answer and is silent is given up on, however much more is sent", async (t) => {
  const { connection } = await connected(t);
  for (let second = 0; second < 6; second++) {
    assert.equal(connection.online, true);
    connection.send({ do: "left" });
    t.mock.timers.tick(1000);
  }
  assert.equal(connection.online, false);
});

test("after a farewell there is no other attempt", async (t) => {
  const { sockets } = await connected(t);
  sockets[0].say({ farewell: "no" });
  t.mock.timers.tick(600000);
  t.mock.timers.tick(600000);
  assert.equal(sockets.length, 1);
});

test("at ten inputs a second over a round trip of 300 ms, the page never waits", async (t) => {
  const { connection, sockets } = await connected(t);
  for (let n = 1; n <= 100; n++) {
    assert.equal(connection.isWaiting, false);
    connection.send({ do: "left" });
    t.mock.timers.tick(100);
    sockets[0].say({ state: { done: Math.max(0, n - 3) } });
  }
});

test("the page waits while an input is a second old", async (t) => {
  const { connection, sockets } = await connected(t);
  connection.send({ do: "left" });
  t.mock.timers.tick(999);
  connection.send({ do: "up" });
  assert.equal(connection.isWaiting, false);
  t.mock.timers.tick(1);
  assert.equal(connection.isWaiting, true);
  sockets[0].say({ state: { done: 1 } });
  assert.equal(connection.isWaiting, false);
});

test("with the link down, the page waits after three inputs", async (t) => {
  const { connection, sockets } = await connected(t);
  sockets[0].onclose();
  for (let i = 0; i < 3; i++) {
    assert.equal(connection.isWaiting, false);
    connection.send({ do: "left" });
  }
  assert.equal(connection.isWaiting, true);
});

test("over a round trip of 3.4 s the first new socket gets through", async (t) => {
  const { connection, sockets } = await connected(t);
  sockets[0].onclose();
  t.mock.timers.tick(100);
  t.mock.timers.tick(3 * 3400);
  sockets[1].onopen();
  t.mock.timers.tick(3400);
  sockets[1].say({ welcome: { ticket: "t" }, state: { done: 0 } });
  assert.equal(connection.online, true);
});

test("only the newest request is asked again and answered", async (t) => {
  const { connection, sockets, heard } = await connected(t);
  connection.request({ name: "review", game: "a" });
  connection.request({ name: "review", game: "b" });
  sockets[0].say({ shown: { ask: 1 } });
  sockets[0].onclose();
  t.mock.timers.tick(100);
  sockets[1].onopen();
  sockets[1].say({ welcome: { ticket: "t" } });
  assert.deepEqual(sockets[1].sent.slice(1), [{ ask: 2, show: { name: "review", game: "b" } }]);
  sockets[1].say({ shown: { ask: 2 } });
  assert.deepEqual(
    heard.flatMap((message) => message.shown ?? []),
    [{ ask: 2 }],
  );
});
