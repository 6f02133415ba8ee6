package dev.skiff;

import java.util.List;
import java.util.Map;

/** What the functions of a model have in common. It is read once, for them all. */
final class ModelContents {
  final List<String> functions;
  final Map<String, Object> properties;
  final Map<String, Vocabulary> vocabularies;
  final List<TensorInfo> parameters;

  ModelContents(Model model) {
    functions = Lists.of(Native.modelFunctions(model));
    properties = Native.modelProperties(model);
    vocabularies = Native.modelVocabularies(model);
    parameters = Native.modelParameters(model);
  }
}
