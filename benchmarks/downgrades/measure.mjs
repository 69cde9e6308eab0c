// Times both sides in the generated folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { convert, parseJson, stringifyJson } from "./dist/orders/index.js";
import { best } from "./timing.mjs";

const given = Buffer.from(
  JSON.stringify(JSON.parse(readFileSync(process.argv[2], "utf8"))),
);

const byHand = (downgrade) => () => {
  const order = JSON.parse(given.toString());
  order.items = order.items.map(downgrade);
  return Buffer.from(JSON.stringify(order));
};

const ours = (parse, write) => () =>
  Buffer.from(write(convert(parse(given), "2", "1", "Order").message));

const calls = {
  plain: ours((bytes) => JSON.parse(bytes.toString()), JSON.stringify),
  exact: ours(parseJson, stringifyJson),
  // JSON.stringify leaves out undefined, and `delete` would make the object slow.
  inPlace: byHand((item) => {
    item.qty = item.quantity;
    item.quantity = item.gift_wrap = undefined;
    if (item.tax === "exempt") item.tax = "zero";
    return item;
  }),
  copying: byHand(({ quantity, gift_wrap, ...item }) => {
    item.qty = quantity;
    if (item.tax === "exempt") item.tax = "zero";
    return item;
  }),
};
for (const call of Object.values(calls)) {
  assert.deepEqual(JSON.parse(call()), JSON.parse(calls.copying()));
}

const { plain, exact, inPlace, copying } = best(calls);
const theirs = Math.min(inPlace, copying);
const times = {
  "`JSON`": [plain, theirs],
  "`parseJson` and `stringifyJson` on our side": [exact, theirs],
};
console.log(JSON.stringify(times));
