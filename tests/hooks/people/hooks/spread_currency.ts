type Fields = Record<string, unknown>;
type Lose = (key: string) => void;
type Refuse = (reason: string) => never;

export function up(old: Fields, lose: Lose): Fields {
  const [currency, lines] = [old["currency"], old["lines"] as Fields[]];
  if (lines.length === 0) lose("currency");
  return { lines: lines.map((line) => ({ ...line, currency })) };
}

export function down(fresh: Fields, _lose: Lose, refuse: Refuse): Fields {
  const lines = fresh["lines"] as Fields[];
  const currencies = [...new Set(lines.map((line) => line["currency"]))];
  if (currencies.length !== 1) refuse("the lines need one currency");
  for (const line of lines) delete line["currency"];
  return { currency: currencies[0], lines };
}
