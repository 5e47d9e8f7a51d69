// A client for Rollbook, for browsers and Node.

export { followChanges, positionIn } from "./changes.js";
export { follow } from "./follow.js";
export { Mirror } from "./mirror.js";
export { takeOffer } from "./offers.js";
export { Outbox } from "./outbox.js";
export { Problem } from "./problem.js";
export { Rollbook, Seat } from "./seat.js";
