// Numbers as people type them: 80%, 1/2, 0,1, 10,000 or √2.

/** A mistake in the field of this `key`. */
export class FieldError extends Error {
  constructor(key, message) {
    super(message);
    this.key = key;
  }
}

const whole = (least, most, example) => ({ least, most, example, isWhole: true });
const CHANCE = { least: 0, most: 1, example: "0.8, 80% or 4/5" };
/** The server's own limits, so that a refusal can be worded for the field. */
const FIELDS = {
  arms: { ...CHANCE, subject: "Each arm's chance", fewest: 2, longest: 10, items: "arms" },
  branching: { ...whole(1, 5000, "2"), subject: "Each number of children", fewest: 0, longest: 12, items: "numbers" },
  depth: { ...whole(1, 40, "3"), subject: "The depth" },
  epsilon: { ...CHANCE, example: "0.1 or 10%", subject: "Epsilon" },
  expand_after: { ...whole(1, 500, "1"), subject: "The number of visits" },
  exploration: { least: 0, most: 1000, example: "0.7 or √2", subject: "Exploration" },
  pulls: { ...whole(1, 20_000, "5,000"), subject: "The number of pulls" },
  seed: { ...whole(0, Number.MAX_SAFE_INTEGER, "1"), subject: "The seed" },
  simulations: { ...whole(1, 500, "20"), subject: "The number of simulations" },
};

const DECIMAL = String.raw`(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?`;
const PRODUCT = new RegExp(String.raw`^(${DECIMAL})?(?:[*×·]?(?:√|sqrt)(?:(${DECIMAL})|\((${DECIMAL})\)))?$`);
const THOUSANDS = /^[1-9]\d{0,2}([,. '’_])\d{3}(?:\1\d{3})*$/;

/** The values of these fields, for a request. An empty one is left to the server. */
export function numbersIn(input, ...keys) {
  return Object.fromEntries(keys.map((key) => [key, input[key].trim() ? checked(key, input[key]) : undefined]));
}

export function listIn(input, key) {
  const { fewest, longest, items, isWhole } = FIELDS[key];
  const text = plain(input[key]).replace(/[[\]{}]/g, " ").replace(/ ?\/ ?/g, "/").replace(/ %/g, "%");
  const words = text.split(/,?[ ;]+|,$/).filter(Boolean);
  // Where spaces or semicolons part the numbers, a comma after a lone 0 is a decimal one.
  const hasDecimalComma = (word) => !isWhole && words.length > 1 && /^(0,\d+|1,0+|\d+,\d+%)$/.test(word);
  const parts = words.flatMap((word) => (hasDecimalComma(word) ? word : word.split(","))).filter(Boolean);
  if (parts.length < fewest || parts.length > longest) {
    throw new FieldError(key, `Give ${fewest ? `from ${fewest} to` : "at most"} ${longest} ${items}, with spaces between them.`);
  }
  return parts.map((part) => checked(key, part));
}

function checked(key, text) {
  const { subject, least, most, example, isWhole } = FIELDS[key];
  const value = numberIn(text, isWhole);
  if (value >= least && value <= most && (!isWhole || Number.isInteger(value))) return value;
  const range = most > 1e9 ? `from ${least} up` : `from ${least} to ${most.toLocaleString("en")}`;
  const kind = isWhole ? "a whole number" : "a number";
  throw new FieldError(key, `${subject} must be ${kind} ${range}, such as ${example}, and not “${text.trim().slice(0, 30)}”.`);
}

/** NaN if it is none. In a whole number a comma parts thousands, and elsewhere it is the decimal point. */
export function numberIn(typed, isWhole = false) {
  const text = plain(typed);
  if (isWhole && THOUSANDS.test(text)) return Number(text.replace(/\D/g, ""));
  const [, sign, above, below, percent] = text.match(/^([-+]?) ?([^/%]+?)(?: ?\/ ?([^/%]+?))? ?(%?)$/) ?? [];
  if (above === undefined) return NaN;
  return ((sign === "-" ? -1 : 1) * product(above)) / (below ? product(below) : 1) / (percent ? 100 : 1);
}

function product(text) {
  const [match, factor = "1", bare, bracketed] = text.replace(/ ?(√|sqrt|[*×·]) ?/g, "$1").match(PRODUCT) ?? [];
  const decimal = (digits) => Number(digits.replace(",", "."));
  return match ? decimal(factor) * Math.sqrt(decimal(bare ?? bracketed ?? "1")) : NaN;
}

/** The same form turns ½ into 1⁄2, and a no-break space into a space. */
function plain(text) {
  const spaced = text.replace(/(\d)([¼-¾⅐-⅞])/g, "$1 $2").normalize("NFKC").toLowerCase();
  return spaced.replace(/[−–]/g, "-").replace(/⁄/g, "/").replace(/\s+/g, " ").trim();
}
