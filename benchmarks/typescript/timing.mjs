/** Results go here, so that the engine cannot leave their work out. */
export let sink;

function batch(call, count) {
  const start = performance.now();
  for (let done = 0; done < count; done++) sink = call();
  return (performance.now() - start) / 1000;
}

/** Runs a call until it is optimised, and gives the size of a batch of about 0.5 ms. */
function warmUp(call) {
  let count = 1;
  const start = process.cpuUsage();
  while (process.cpuUsage(start).user < 200_000) {
    if (batch(call, count) < 0.0003) count *= 2;
  }
  return count;
}

/** The seconds of each call: the best of many short batches, taken in turn. */
export function best(calls) {
  const contenders = Object.entries(calls).map(([name, call]) => {
    return { name, call, count: warmUp(call), time: Infinity };
  });
  for (let round = 0; round < 150; round++) {
    for (const each of contenders) {
      const time = batch(each.call, each.count) / each.count;
      each.time = Math.min(each.time, time);
    }
  }
  return Object.fromEntries(contenders.map(({ name, time }) => [name, time]));
}
