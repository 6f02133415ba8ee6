/** Applies a model, or OCR, to the rows of a Spark dataset. */
package dev.skiff.spark;
