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
  const connection = new Connection(open, { prove: async () => ({ proof: "p" }), receive() {}, lost() {} });
  await connection.connect();
  sockets[0].onopen();
  sockets[0].say({ welcome: { ticket: "t" }, state: { done: 0 } });
  return { connection, sockets };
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
