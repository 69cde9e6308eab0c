type Fields = Record<string, unknown>;
type Lose = (key: string) => void;
type Refuse = (reason: string) => never;

export function up(old: Fields): Fields {
  const port = old["port"];
  return typeof port === "string" ? { port_name: port } : { port_number: port };
}

export function down(fresh: Fields, lose: Lose, refuse: Refuse): Fields {
  if ("port_number" in fresh && "port_name" in fresh) lose("port_name");
  const port = fresh["port_number"] ?? fresh["port_name"];
  return { port: port ?? refuse("a port is needed") };
}
