// Foundry 13's rolls, as far as they are read back from a message.

export class DiceTerm {
  constructor({ faces, results }) {
    Object.assign(this, { faces, results });
  }
}
export class FateDie extends DiceTerm {}
export class Coin extends DiceTerm {}

function diceIn(term) {
  const inner = term.rolls ?? term.operands ?? [term.roll, term.term].filter((each) => typeof each === "object");
  if (term.terms && !term.rolls) return new Roll(term).dice;
  return term.faces ? [new ({ FateDie, Coin }[term.class] ?? DiceTerm)(term)] : inner.flatMap(diceIn);
}

/** pf2e shows a part of its damage as its arithmetic and then its kind. */
const shown = ({ formula, options }) => `${formula.replace(/\[.*?\]/g, "")} ${options.flavor.replace(",", " ")}`;

export class Roll {
  #data;

  constructor(data) {
    const { formula, total, options = {}, dice = [], terms } = data;
    this.#data = data;
    Object.assign(this, { formula, total, options, dice: [...dice, ...terms].flatMap(diceIn) });
    if (terms[0]?.class !== "InstancePool") return;
    this.instances = terms[0].rolls;
    this.formula = this.instances.map(shown).join(" + ");
  }

  static fromJSON(json) {
    return new Roll(JSON.parse(json));
  }

  toJSON() {
    return this.#data;
  }
}
