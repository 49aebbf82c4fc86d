// A tournament in words.

import { listed, named, ordinal } from "../../parts.js";

export const eventName = ({ game, format }, client) => `${client.game(game).title} ${format}`;

export const isBye = ({ note, slots }) => note === "bye" && slots.length === 1;

export const isThirdPlace = ({ note }) => note.startsWith("third place");

export const isIn = ({ slots }, member) => slots.some((slot) => slot.member === member);

export const champions = ({ standings }) =>
  standings.filter(({ rank }) => rank === 1).map(({ name }) => name);

export function roundName({ format, rounds, matches }, round) {
  if (format === "league") return `Round ${round} of ${rounds}`;
  const inPairs = matches.every(({ slots }) => slots.length <= 2);
  const names = inPairs ? ["Final", "Semi-finals", "Quarter-finals"] : ["Final"];
  return names[rounds - round] ?? `Round ${round}`;
}

/** The earliest round that is not over, or the last. */
export const presentRound = ({ matches, rounds }) =>
  matches.find(({ phase }) => phase !== "over")?.round ?? rounds;

/** Who meets `member` in a match, as far as that is known. */
export const rivals = ({ slots }, member) =>
  listed(
    slots
      .filter((slot) => slot.member !== member && slot.name)
      .map((slot) => (slot.member ? slot.name : `the ${slot.name.toLowerCase()}`)),
  );

/** How a match that is over went for `member`. */
export function verdict(match, member) {
  const own = match.slots.find((slot) => slot.member === member);
  const others = match.slots.filter((slot) => slot !== own && slot.member);
  if (others.length === 0) return "You had a bye.";
  if (others.length > 1) return `You came ${ordinal(own.rank)} at your last table.`;
  const [{ rank, name }] = others;
  const verb = own.rank < rank ? "beat" : own.rank > rank ? "lost to" : "drew with";
  return [`You ${verb} `, named(name), match.note && ` (${match.note})`, "."];
}
