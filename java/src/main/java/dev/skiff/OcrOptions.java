package dev.skiff;

import java.nio.file.Path;
import java.util.Objects;

/**
 * How an {@link Ocr} is to read. A setting that is not made comes from the detector's
 * inference.yml, or else is the one in parentheses.
 */
public final class OcrOptions {
  Path classifier = Path.of("");
  Path dictionary = Path.of("");
  Integer minSide;
  Integer maxSide;
  Double pixelThreshold;
  Double boxThreshold;
  Double unclipRatio;
  Boolean dilate;
  boolean addMargin = true;
  double minConfidence = 0.5;
  LoadOptions loadOptions = new LoadOptions();

  /** Starts from the defaults. */
  public OcrOptions() {}

  /** A second opinion on whether a line is upside down. Turned pages are read without one. */
  public OcrOptions classifier(Path model) {
    this.classifier = Objects.requireNonNull(model, "model");
    return this;
  }

  /**
   * The recogniser's characters, one on each line, in UTF-8. By default they come from its
   * inference.yml, or else from the one .txt file in its folder with "dict" or "keys" in its name.
   */
  public OcrOptions dictionary(Path file) {
    this.dictionary = Objects.requireNonNull(file, "file");
    return this;
  }

  /** For detection, an image is enlarged until its shorter side has this many pixels (64). */
  public OcrOptions minSide(int pixels) {
    this.minSide = pixels;
    return this;
  }

  /**
   * For the detector's first look, an image is shrunk until its longer side has at most this many
   * pixels (960). That side counts as at most twice the shorter. Smaller text then gets closer
   * looks, unless this is set. Lines are read at their full size.
   */
  public OcrOptions maxSide(int pixels) {
    this.maxSide = pixels;
    return this;
  }

  /** The probability from which a pixel is text (0.3). */
  public OcrOptions pixelThreshold(double probability) {
    this.pixelThreshold = probability;
    return this;
  }

  /** The least mean probability of a line's core (0.6). */
  public OcrOptions boxThreshold(double probability) {
    this.boxThreshold = probability;
    return this;
  }

  /** How far a box grows around the core of the line, which is what a detector finds (1.5). */
  public OcrOptions unclipRatio(double ratio) {
    this.unclipRatio = ratio;
    return this;
  }

  /** Whether those cores grow by a pixel first, which joins more words into lines (false). */
  public OcrOptions dilate(boolean dilate) {
    this.dilate = dilate;
    return this;
  }

  /**
   * Whether an image whose shorter side is at most 128 pixels gets a margin, as a line that has
   * been cut out needs. By default it does; PaddleOCR adds none.
   */
  public OcrOptions addMargin(boolean add) {
    this.addMargin = add;
    return this;
  }

  /** Lines with a lower confidence are left out; 0 keeps them all. The default is 0.5. */
  public OcrOptions minConfidence(double confidence) {
    this.minConfidence = confidence;
    return this;
  }

  /** For each of the models. All calls share their memory limit, or else 200 MB. */
  public OcrOptions loadOptions(LoadOptions options) {
    this.loadOptions = Objects.requireNonNull(options, "options");
    return this;
  }
}
