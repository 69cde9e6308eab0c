type Fields = Record<string, unknown>;
type Lose = (key: string) => void;
type Refuse = (reason: string) => never;

export function up(old: Fields, lose: Lose, refuse: Refuse): Fields {
  switch (old["mode"]) {
    case "fail":
      throw new RangeError(String(old["notes"]));
    case "invalid":
      return { mode: 1 };
    case "stray":
      return { ...old, other: 1 };
    case "foreign":
      return { ...old, notes: [lose] };
    case "lose":
      lose("notes");
      break;
    case "lose another":
      lose("other");
      break;
    case "alter":
      (old["notes"] as string[])[0] = "altered";
      refuse("altered");
  }
  return old;
}

export function down(fresh: Fields, lose: Lose, refuse: Refuse): Fields {
  return up(fresh, lose, refuse);
}
