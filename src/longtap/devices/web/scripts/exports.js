// What world.py may call.

const storedItems = (area) => Object.entries(window[area]).map(([name, value]) => ({ name, value }));

function storage() {
  try {
    return [{ origin: location.origin, localStorage: storedItems("localStorage"), sessionStorage: storedItems("sessionStorage") }];
  } catch {
    return []; // A blank, sandboxed or error page has no storage.
  }
}

const FUNCTIONS = {
  capture, uncoveredInFrame, storage,
  aim, aimThroughFrame, wayOnto, reveal, scroll, choose, isFileInput,
  typingMethod, selectContent, setValue, typedText,
  beginAction, settle, waitForChange, markShot, isAsShot,
};

// Half of a surrogate pair is not text that Python can read.
const withoutLoneSurrogates = (json) => json.replace(/\\(\\|ud[89a-f][0-9a-f]{2})/g, (escape) => (escape.length > 2 ? "\ufffd" : escape));

const exported = {
  async call(name, args) {
    try {
      return withoutLoneSurrogates(JSON.stringify({ value: (await FUNCTIONS[name](...args)) ?? null }));
    } catch (error) {
      if (error instanceof Refusal) return withoutLoneSurrogates(JSON.stringify({ refusal: error.message }));
      throw error;
    }
  },
  nodeOrNull(ref) {
    try {
      return nodeOf(ref);
    } catch {
      return null;
    }
  },
  takePossibleHosts,
  adoptRoot,
};
