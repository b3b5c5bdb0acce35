export const tilesOf = (board) => board.flatMap((value, cell) => (value ? { id: cell, cell, value } : []));

export function boardOf(tiles, size) {
  const board = Array(size * size).fill(0);
  for (const { cell, value } of tiles) board[cell] = value;
  return board;
}
