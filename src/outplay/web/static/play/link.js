// A game as a URL fragment. Links are kept and sent, so this is a stored format: see docs/web.md.

/** Version 2 adds the sealed deal, and is written only for a game that has one. */
const VERSIONS = ["1", "2"];
const OPTION = "o.";

/** The second argument says where the game opens, if not at its end and under way. */
export function toLink({ game, options, position, seats, moves, edits, resigned, dead, deal }, { ply = null, isPaused = false } = {}) {
  const fields = [
    ["v", VERSIONS[deal ? 1 : 0]],
    ...(deal ? [["deal", deal]] : []),
    ...Object.entries(options).map(([name, value]) => [OPTION + name, JSON.stringify(value)]),
    ...(position ? [["position", position]] : []),
    ...seats.map((seat) => ["s", seat]),
    ...moves.map((move) => ["m", move]),
    ...edits.map(({ ply, method, arguments: given }) => ["e", JSON.stringify([ply, method, ...given])]),
    ...(resigned === null ? [] : [["resigned", String(resigned)]]),
    ...(dead === null ? [] : [["dead", JSON.stringify(dead)]]),
    ...(ply === null || ply === moves.length ? [] : [["ply", String(ply)]]),
    ...(isPaused ? [["paused", "1"]] : []),
  ];
  return `${encodeURIComponent(game)}?${new URLSearchParams([...fields, ["sum", checksum(game, fields)]])}`;
}

/** `{record, view}`, as `toLink` takes them. */
export function fromLink(link) {
  const [name, ...query] = link.split("?");
  const all = new URLSearchParams(query.join("?"));
  if (/^\d+$/.test(all.get("v")) && !VERSIONS.includes(all.get("v"))) {
    throw new Error(`This link has version ${all.get("v")}, and this outplay reads only up to version ${VERSIONS.at(-1)}.`);
  }
  const fields = [...all].filter(([key]) => key !== "sum");
  const damaged = new Error("This link is damaged: part of it was cut off or changed. Ask for it again.");
  try {
    const game = decodeURIComponent(name);
    if (all.get("sum") !== checksum(game, fields)) throw damaged;
    const options = fields.filter(([key]) => key.startsWith(OPTION));
    const record = {
      game,
      options: Object.fromEntries(options.map(([key, value]) => [key.slice(OPTION.length), JSON.parse(value)])),
      position: all.get("position"),
      deal: all.get("deal"),
      seats: all.getAll("s"),
      moves: all.getAll("m"),
      edits: all.getAll("e").map((text) => JSON.parse(text)).map(([ply, method, ...given]) => ({ ply, method, arguments: given })),
      resigned: all.has("resigned") ? Number(all.get("resigned")) : null,
      dead: JSON.parse(all.get("dead")),
    };
    return { record, view: { ply: all.has("ply") ? Number(all.get("ply")) : null, isPaused: all.has("paused") } };
  } catch {
    throw damaged;
  }
}

/** Adler-32. Without it, a link that was cut short would pass for a shorter game. */
function checksum(game, fields) {
  const text = [game, ...fields.map((field) => field.join("="))].join("\n");
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return (high * 65536 + low).toString(16);
}
