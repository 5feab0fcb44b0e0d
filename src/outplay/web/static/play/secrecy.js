// Who may see what, at a screen that people share, and the choices of a turn that all take at once.

import { HUMAN } from "./store.js";

export const EVERYONE = -2;

export const peopleIn = ({ seats }) => seats.flatMap((seat, player) => (seat === HUMAN ? [player] : []));

/** Who must choose next. Where all choose at once, people go first, so that no bot keeps them waiting. */
export function chooser({ position, record, choices }) {
  if (position.turn !== EVERYONE) return position.turn;
  const waiting = record.seats.map((_, player) => player).filter((player) => !choices.has(player));
  return waiting.find((player) => record.seats[player] === HUMAN) ?? waiting[0];
}

/** A finished game is reviewed face up, and so is one that only bots play. */
export function viewOf(session, record) {
  const people = peopleIn(record);
  const viewer = people.length === 1 ? people[0] : session.holder;
  const isOpen = record.isFinished || record.resigned !== null || people.length === 0;
  return { ...(viewer !== null && { viewer }), ...(isOpen && session.game.has_secrets && { face_up: true }) };
}

/** Whether the person who is to choose has yet to say that the others are not looking. */
export function needsHandOver(session) {
  const { record, position } = session;
  const isPrivate = (session.game.has_secrets && !record.isFinished) || position.turn === EVERYONE;
  return isPrivate && session.seat === HUMAN && peopleIn(record).length > 1 && session.holder !== chooser(session);
}

/** While this holds, the page offers nothing that would show a secret or the cards to come. */
export function isGuarded({ game, record }) {
  return game.has_secrets && !record.isFinished && record.resigned === null && peopleIn(record).length > 0;
}
