// Appended to MiniWoB++'s core.js: one seeded episode, which reports its instruction and its reward.
(() => {
  const report = (facts) => {
    const request = new XMLHttpRequest();
    // Synchronous, so that the reward is in before the page can be seen to have changed.
    request.open("POST", "/report", false);
    request.send(JSON.stringify(facts));
  };
  const { startEpisode, endEpisode } = core;
  let begun = false;

  core.countdownTimer = core.canvasDrawClick = () => {};
  core.startEpisode = () => {
    startEpisode();
    if (begun) return;
    begun = true;
    for (const id of ["reward-display", "click-canvas"]) document.getElementById(id).style.display = "none";
    core.cover_div.textContent = "The task is over";
    core.cover_div.onclick = null;
    Math.seedrandom(SEED);
    core.startEpisodeReal();
    clearTimeout(core.EP_TIMER);
    const said = core.getUtterance();
    report({ goal: said.utterance ?? said });
  };
  core.endEpisode = (reward, ...rest) => {
    report({ reward });
    endEpisode(reward, ...rest);
  };
})();
