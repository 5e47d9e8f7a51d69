// Checks one event against the line before it. That needs nothing earlier, so many can be checked at once.

import { canonical, fromHex, isHex, sha256, utf8 } from "./bytes.js";
import { facesFrom, MOST_SIDES } from "./dice.js";

/** @import { ArchiveLine, Link } from "#page" */

/** @param {unknown} value */
const isHash = (value) => isHex(value, 32);

/**
 * Gives what is wrong with the event, or nothing.
 * @param {ArchiveLine} event @param {Link} previous
 */
export async function faultIn(event, previous) {
  const { digest, next, hash, ...unsigned } = event.proof ?? {};
  if (event.seq !== previous.seq + 1) return `event ${event.seq} stands here, so events were dropped, added or swapped`;
  if (![digest, next, hash].every(isHash)) return "it has no proof";
  if (Object.keys(unsigned).length > 0) return "its proof has a field that nothing vouches for";

  const fault = event.hidden === true ? faultInStub(event) : await faultInContent(event, previous);
  if (fault) return fault;
  if ((await sha256(fromHex(previous.proof.hash + digest + next))) !== hash) {
    return "its hash does not follow from the event before it, so the chain is broken";
  }
}

/** @param {ArchiveLine} stub */
function faultInStub({ seq, hidden, proof, ...unsigned }) {
  if (Object.keys(unsigned).length > 0) return "it is marked as hidden, yet has content that nothing vouches for";
}

/** @param {ArchiveLine} event @param {Link} previous */
async function faultInContent({ proof, status, rewound_by, ...signed }, previous) {
  const { seq, action, nonce, data, command, roll } = signed;
  const body = canonical(signed);
  if ((await sha256(utf8(body))) !== proof.digest) {
    return (await sha256(utf8(body.normalize("NFC")))) === proof.digest
      ? "its accents were saved in another Unicode form; normalise it to NFC"
      : "its content does not match its digest, so it was changed";
  }

  const follows =
    previous.hidden === true ? Number.isInteger(action) && action > 0 && action < seq : action === previous.action;
  if (action === seq ? !command : !follows || command || roll) {
    return "only an action's first event has a command and dice, and the others follow it";
  }
  if (typeof (status ?? "") !== "string" || !Number.isInteger(rewound_by ?? 0)) return "this is not an event's status";
  const isUncommitted = (data.type === "session.imported" && !roll) || seq === 1;
  if (!isHash(nonce) || (!isUncommitted && (await sha256(fromHex(nonce))) !== previous.proof.next)) {
    return "its nonce is not the one that the event before it committed to";
  }
  if (roll) return faultInDice(roll, nonce, command);
}

/** @param {Api.Roll} roll @param {string} nonce @param {Api.Command | undefined} command */
async function faultInDice({ source, dice }, nonce, command) {
  /** @param {Api.Die} die */
  const isOnDie = ({ sides, face }) =>
    [sides, face].every(Number.isInteger) && face >= 1 && face <= sides && sides <= MOST_SIDES;
  if (!dice.every(isOnDie)) return "a die shows a face that it does not have";
  if (source === "table") return;
  if (source !== "server") return "its dice have no known source";
  const faces = await facesFrom(
    nonce,
    canonical(command),
    dice.map(({ sides }) => sides),
  );
  const place = dice.findIndex((die, index) => die.face !== faces[index]);
  if (place >= 0) return `die ${place + 1} shows ${dice[place].face}, but its nonce gives ${faces[place]}`;
}
