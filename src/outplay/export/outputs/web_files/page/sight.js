// What one person is shown. With secrets, nothing here draws the true position: it draws copies
// whose secrets are scrambled, and covers whatever differs between them.

import about from "../about.js";
import { commonPicture, commonText } from "./masking.js";
import { readPicture } from "./picture.js";

/** A drawing may fail a check, above all that of a scrambled copy. Null if there is none. */
function attempt(draw) {
  try {
    return draw();
  } catch (error) {
    console.debug(error.message);
    return null;
  }
}

/** A viewer of null is an onlooker, who is shown only what every player is. */
export function sightOf(game, viewer, moves) {
  const isOver = game.isOver();
  const everyone = Array.from({ length: about.numPlayers }, (_, seat) => seat);
  const isWhole = isOver || !about.hidden.length;
  const worldsOf = (seat) => Array.from({ length: about.worlds }, () => [attempt(() => game.scrambled(seat)), seat]);
  const worlds = isWhole ? [[game, isOver ? undefined : (viewer ?? undefined)]] : (viewer === null ? everyone : [viewer]).flatMap(worldsOf);

  function common(draw, merge) {
    const drawings = worlds.map(([world, seat]) => world && attempt(() => draw(world, seat))).filter(Boolean);
    // A few drawings may agree on a secret by chance.
    return 2 * drawings.length > worlds.length ? merge(drawings) : null;
  }

  const picture = common((world, seat) => readPicture(world.picture(seat), moves), isWhole ? ([only]) => only : commonPicture);
  return { picture, text: picture ? null : common((world, seat) => world.text(seat), commonText) };
}
