"use strict";

// Replays recorded frames and checks answers. It plots nothing and computes no descent.
// Jinja includes this file, so it must not contain Jinja's delimiters.

const TILE_SIZE = Number(document.body.dataset.tileSize);

/** A card's frames: its image, with the tiles that tile_atlas.py recorded drawn over it. */
class Recording {
  constructor(script) {
    this.script = script;
    this.baseImage = script.parentElement.querySelector("img");
    this.canvas = null;
    this.loading = null;
  }

  async loadFrames() {
    const { atlas, changes } = JSON.parse(this.script.textContent);
    const atlasImage = new Image();
    await new Promise((resolve, reject) => {
      atlasImage.onload = resolve;
      atlasImage.onerror = reject;
      atlasImage.src = atlas;
    });
    await this.baseImage.decode();
    return { atlasImage, changes };
  }

  /** Free the decoded atlas, which is too large for a phone to keep for every scene. */
  releaseFrames() {
    this.loading = null;
  }

  /** Draw the frame that `getIndex` returns once the atlas is loaded, so none is stale. */
  async drawFrame(getIndex) {
    const { atlasImage, changes } = await (this.loading ??= this.loadFrames());
    const tiles = new Map();
    for (const pairs of changes.slice(0, getIndex() + 1)) {
      for (let i = 0; i < pairs.length; i += 2) tiles.set(pairs[i], pairs[i + 1]);
    }
    this.canvas ??= this.createCanvas();
    const context = this.canvas.getContext("2d");
    context.drawImage(this.baseImage, 0, 0);
    for (const [position, tileIndex] of tiles) {
      const source = getTileRect(tileIndex, atlasImage.naturalWidth);
      context.drawImage(atlasImage, ...source, ...getTileRect(position, this.canvas.width));
    }
  }

  createCanvas() {
    const canvas = document.createElement("canvas");
    canvas.width = this.baseImage.naturalWidth;
    canvas.height = this.baseImage.naturalHeight;
    canvas.setAttribute("aria-hidden", "true");
    this.baseImage.after(canvas);
    return canvas;
  }
}

function getTileRect(index, imageWidth) {
  const columnCount = Math.ceil(imageWidth / TILE_SIZE);
  const [column, row] = [index % columnCount, Math.floor(index / columnCount)];
  return [column * TILE_SIZE, row * TILE_SIZE, TILE_SIZE, TILE_SIZE];
}

class Player {
  constructor(controls) {
    const element = controls.parentElement;
    this.controls = controls;
    this.timeline = JSON.parse(controls.dataset.timeline);
    this.recordings = [...element.querySelectorAll("script")].map((s) => new Recording(s));
    this.slider = controls.querySelector("input");
    this.playButton = controls.querySelector(".play");
    this.lastIndex = this.timeline.labels.length - 1;
    this.isPlaying = false;
    this.timer = 0;

    this.playButton.onclick = () => this.togglePlaying();
    controls.querySelector(".previous").onclick = () => this.pauseAt(this.index - 1);
    controls.querySelector(".next").onclick = () => this.pauseAt(this.index + 1);
    this.slider.oninput = () => this.pauseAt(this.slider.valueAsNumber);
    new IntersectionObserver((entries) => {
      if (entries.at(-1).isIntersecting) return;
      this.setPlaying(false);
      for (const recording of this.recordings) recording.releaseFrames();
    }).observe(element);

    this.setIndex(this.timeline.openingIndex);
    // Without scripts, a derivation's image has to show every line.
    if (this.timeline.hasLines) this.drawCards();
    controls.hidden = false;
  }

  setIndex(index) {
    this.index = Math.max(0, Math.min(index, this.lastIndex));
    const label = this.timeline.labels[this.index];
    this.slider.value = this.index;
    this.slider.setAttribute("aria-valuetext", label);
    this.controls.querySelector(".position").textContent = label;
  }

  async drawCards() {
    await Promise.all(this.recordings.map((recording) => recording.drawFrame(() => this.index)));
    this.controls.dataset.drawnIndex = this.index;
  }

  pauseAt(index) {
    this.setPlaying(false);
    this.setIndex(index);
    this.drawCards();
  }

  togglePlaying() {
    this.setPlaying(!this.isPlaying);
    if (this.isPlaying) this.playFrom(this.index === this.lastIndex ? 0 : this.index + 1);
  }

  async playFrom(index) {
    const startTime = performance.now();
    this.setIndex(index);
    await this.drawCards();
    if (!this.isPlaying) return;
    if (this.index === this.lastIndex) return this.setPlaying(false);
    const delay = this.timeline.delays[this.index + 1] - (performance.now() - startTime);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.playFrom(this.index + 1), delay);
  }

  setPlaying(isPlaying) {
    clearTimeout(this.timer);
    this.isPlaying = isPlaying;
    this.controls.classList.toggle("playing", isPlaying);
    const { play, pause } = this.playButton.dataset;
    this.playButton.setAttribute("aria-label", isPlaying ? pause : play);
  }
}

/** Return the value of text such as −1.5, 1,5, 1,500, 2e-3, 2×10⁻³ or 3/4; otherwise NaN. */
function parseAnswer(text) {
  const normalized = text
    .replace(/10(?=[⁺⁻⁰¹²³⁴-⁹])/, "10^")
    .normalize("NFKC")
    .replace(/[−–—]/g, "-")
    .replace(/\s*[×x*·]\s*10\^/, "e");
  const [numerator, denominator = 1, ...others] = normalized.split(/[/⁄]/).map(parseDecimal);
  return others.length ? NaN : numerator / denominator;
}

/** As in the app, a comma is a decimal separator unless it groups thousands. */
function parseDecimal(text) {
  const trimmed = text.trim();
  const hasGroups = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(trimmed);
  const digits = trimmed.replaceAll(",", hasGroups ? "" : ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
}

function connectQuestion(form) {
  const answer = JSON.parse(form.dataset.answer);
  const [input, output] = [form.querySelector("input"), form.querySelector("output")];
  input.oninput = () => (output.textContent = "");
  form.querySelector(".reveal").onclick = () => {
    output.classList.remove("correct");
    output.textContent = answer.revealed;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    const value = parseAnswer(text);
    const isCorrect = answer.low <= value && value <= answer.high;
    output.classList.toggle("correct", isCorrect);
    if (!Number.isFinite(value)) {
      output.textContent = text && form.dataset.notANumber.replace("{value}", () => text);
    } else if (isCorrect) {
      output.textContent = answer.correct;
    } else {
      output.textContent = value < answer.low ? answer.tooLow : answer.tooHigh;
    }
  };
}

for (const controls of document.querySelectorAll(".controls")) new Player(controls);
for (const form of document.querySelectorAll(".question")) connectQuestion(form);
