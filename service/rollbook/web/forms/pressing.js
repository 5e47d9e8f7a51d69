// Buttons that act once for each press that was meant.

const DOUBLE_PRESS_MS = 500;

/** Until then, Enter counts as a second press of whatever last acted, wherever the focus has gone since. */
let ignoreEnterUntil = 0;

/** @param {KeyboardEvent} event */
function ignoreRepeatedKey(event) {
  const target = /** @type {Element} */ (event.target);
  const isPress = event.key === "Enter" ? !target.matches("textarea") : event.key === " " && target.matches("button");
  if (!isPress) acceptEnter();
  else if (event.repeat || performance.now() < ignoreEnterUntil) event.preventDefault();
}

/** After any other key or input, Enter is meant. */
function acceptEnter() {
  ignoreEnterUntil = 0;
}

/**
 * Gives a function that does some work, during which no button in `area` can be pressed. The server answers faster than
 * a finger bounces, so after a success a second tap or Enter is ignored for half a second.
 * @param {HTMLElement} area
 */
export function oneAtATime(area) {
  let isWorking = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let enabling;

  /** @param {MouseEvent} event */
  function ignoreIfBusy(event) {
    const isByKey = event.detail === 0;
    const isBusy = isByKey ? isWorking : area.ariaDisabled;
    if (!(isBusy && event.target instanceof Element && event.target.closest("button"))) return;
    event.preventDefault();
    event.stopPropagation();
  }
  area.addEventListener("click", ignoreIfBusy, { capture: true });
  // A listener that is there already is not added again.
  document.addEventListener("keydown", ignoreRepeatedKey, { capture: true });
  document.addEventListener("input", acceptEnter, { capture: true });

  /** @template T @param {() => Promise<T>} work */
  return async (work) => {
    let until = performance.now() + DOUBLE_PRESS_MS;
    ignoreEnterUntil = until;
    area.ariaDisabled = "true";
    isWorking = true;
    clearTimeout(enabling);
    try {
      return await work();
    } catch (problem) {
      until = 0;
      acceptEnter();
      throw problem;
    } finally {
      isWorking = false;
      enabling = setTimeout(() => (area.ariaDisabled = null), until - performance.now());
    }
  };
}
