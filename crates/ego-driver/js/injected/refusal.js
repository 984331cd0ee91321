// How a function tells the driver that it will not go on. The driver turns it into an error.

/** @import { Obstacle, Refusal } from './protocol.js' */

export class Refused {
  /** @param {Refusal} refusal */
  constructor(refusal) {
    this.refusal = refusal
  }
}

/** Waiting may remove the obstacle. @param {Obstacle['obstacle']} obstacle @param {string} [by] */
export const blocked = (obstacle, by) => new Refused({ blocked: /** @type {Obstacle} */ ({ obstacle, by }) })

/** The element cannot do what was asked. @param {string} reason */
export const unsuitable = reason => new Refused({ unsuitable: reason })
