// Keeps the screen on while a player is at a table, where the browser allows it.
//
// A page on plain http gets no wake lock. But phones stay awake for a live video, so one is made
// here from a canvas, and played too small to see.

function liveVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  video.className = "pz-awake";
  video.ariaHidden = "true";
  video.srcObject = canvas.captureStream();
  const paint = () => canvas.getContext("2d").clearRect(0, 0, 16, 16);
  paint();
  setInterval(paint, 1000);
  return document.body.appendChild(video);
}

let wanted = false;
let lock;
let video;

async function apply() {
  const hold = wanted && !document.hidden;
  try {
    if (navigator.wakeLock) {
      if (!hold) await lock?.release();
      else if (!lock || lock.released) lock = await navigator.wakeLock.request("screen");
    } else if (hold) await (video ??= liveVideo()).play();
    else video?.pause();
  } catch {
    // A phone that is saving power refuses. It then sleeps as usual, and comes back to its seat.
  }
}

export function stayAwake(now) {
  if (now === wanted) return;
  wanted = now;
  apply();
}

// A hidden page loses its hold, and some browsers grant one only after a touch.
document.addEventListener("visibilitychange", apply);
addEventListener("click", apply, { capture: true });
