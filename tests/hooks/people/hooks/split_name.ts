type Fields = Record<string, unknown>;
type Lose = (key: string) => void;
type Refuse = (reason: string) => never;

export function up(old: Fields, _lose: Lose, refuse: Refuse): Fields {
  const name = old["name"] as string;
  const at = name.lastIndexOf(" ");
  if (at < 0) refuse("a name needs two parts");
  return { first: name.slice(0, at), last: name.slice(at + 1) };
}

export function down(fresh: Fields, lose: Lose): Fields {
  if ((fresh["last"] as string).includes(" ")) lose("last");
  return { name: `${fresh["first"]} ${fresh["last"]}` };
}
