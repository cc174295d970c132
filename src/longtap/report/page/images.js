// The screenshots stand at the end of the file, so the page works while they are still being read.

const awaited = new Set();

function settleImages() {
  for (const wish of awaited) {
    const holder = byId(wish.name);
    // Until something follows it, the holder may have only a part of its text.
    if (holder?.nextSibling) {
      wish.image.src = `data:image/${wish.name.endsWith(".png") ? "png" : "jpeg"};base64,${holder.textContent}`;
    } else if (document.readyState === "loading") continue;
    else wish.image.replaceWith(wish.substitute());
    awaited.delete(wish);
  }
}
new MutationObserver(settleImages).observe(document.body, { childList: true, subtree: true });
document.addEventListener("DOMContentLoaded", settleImages);

/** `substitute` makes what is shown if the file does not hold the image. The image must be put on the page at once. */
function storedImage(name, alt, substitute = () => html("p.quiet", {}, "This image is not in the report.")) {
  const image = html("img", { alt });
  awaited.add({ name, image, substitute });
  return image;
}
