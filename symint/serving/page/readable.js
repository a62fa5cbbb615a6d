// A step's text for a reader. The server writes it in SymPy's syntax, whose `Subs` and `Limit` no student has met.

/** Returns the arguments of the call whose bracket opens at `start`, and where it ends. */
function callAt(text, start) {
  const parts = [""];
  for (let index = start + 1, depth = 0; index < text.length; index++) {
    const letter = text[index];
    if (letter === ")" && depth === 0) return { parts: parts.map((each) => readable(each.trim())), end: index + 1 };
    depth += (letter === "(") - (letter === ")");
    if (letter === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += letter;
  }
  return { parts: [], end: text.length };
}

export function readable(text) {
  const found = /\b(Subs|Limit)\(/.exec(text);
  if (!found) return text;
  const { parts, end } = callAt(text, found.index + found[1].length);
  const [body, variable, place, side] = parts;
  const put = (words, from) => text.slice(0, found.index) + words + readable(text.slice(from));
  if (parts.length < 3) return put(found[0], found.index + found[0].length);
  if (found[1] === "Limit") return put(`lim[${variable} -> ${place}${/^-?oo$/.test(place) ? "" : (side?.slice(1, -1) ?? "")}](${body})`, end);
  const lower = text.startsWith(" - Subs(", end) && callAt(text, end + " - Subs".length);
  // With a factor or a minus sign before it, the first `Subs` is not one end of a difference.
  const isBetween = lower && lower.parts[0] === body && lower.parts[1] === variable && !/[-*/] ?$/.test(text.slice(0, found.index));
  if (isBetween) return put(`[${body} from ${variable} = ${lower.parts[2]} to ${place}]`, lower.end);
  return put(`[${body} at ${variable} = ${place}]`, end);
}
