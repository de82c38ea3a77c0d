import { warn } from "./words.js";

/** What was stored, or null if there is nothing or it is damaged. */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** One record in this browser. All files on a disk may share one storage, so `name` is unique. */
export function browserStore(name) {
  const key = `poolquiz ${name}`;
  function attempt(action) {
    try {
      return action();
    } catch {
      warn("no_storage");
      return null;
    }
  }
  return {
    load: () => attempt(() => parsed(localStorage.getItem(key))),
    save: (record) => attempt(() => localStorage.setItem(key, JSON.stringify(record))),
    onChangeElsewhere(listener) {
      addEventListener("storage", (event) => event.key === key && listener(parsed(event.newValue)));
    },
  };
}
