// A card for each player: who plays it, and its score and hand.

import { pieceIcon } from "../board/pieces.js";
import { fill, html } from "../dom.js";
import { chooser } from "./secrecy.js";
import { HUMAN } from "./store.js";
import { playerName, seatName, winners } from "./words.js";

export function seatsPanel(session, onChange) {
  const element = html("div", { class: "seats", role: "group", "aria-label": "Players" });

  function card(player) {
    const choices = [HUMAN, ...session.server.bots].map((seat) => html("option", { value: seat }, seatName(seat)));
    const select = html("select", { onchange: () => onChange(player, select.value) }, choices);
    return html("div", {}, html("div", { class: "who" }), select, html("div", { class: "hand" }));
  }

  function update() {
    const { position, record } = session;
    // The cards are kept, so that a move does not close a list that is open.
    if (element.children.length !== record.seats.length) fill(element, record.seats.map((_, player) => card(player)));
    record.seats.forEach((seat, player) => {
      const { piece, score, hand } = position.picture?.players[player] ?? {};
      const [who, select, held] = element.children[player].children;
      const name = playerName(position, player);
      const isMover = !session.isOver && chooser(session) === player;
      const hasWon = session.isOver && String(winners(session)) === String(player);
      element.children[player].className = `seat${isMover ? " mover" : ""}${hasWon ? " winner" : ""}`;
      fill(
        who,
        piece && pieceIcon(piece),
        html("span", { class: "name", title: record.names[player] }, record.names[player] || name),
        score !== undefined && html("span", { class: "score" }, html("span", { class: "unseen" }, "score "), score),
      );
      select.setAttribute("aria-label", `Who plays ${name}`);
      if (select.value !== seat) select.value = seat;
      fill(held, hand?.map(pieceIcon)).hidden = !hand;
    });
  }

  session.addEventListener("position", update);
  return element;
}
