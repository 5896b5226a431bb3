/* Where the embedder's files are, under consult's home folder. */
#ifndef KNOWLEDGE_MINILM_LAYOUT_H
#define KNOWLEDGE_MINILM_LAYOUT_H

#define MINILM_FOLDER "embedder"

#define MINILM_RUNTIME "onnxruntime" /* the shared library, or a link to the system's */
#define MINILM_VOCABULARY "vocab.txt"
#define MINILM_MODEL "model.onnx" /* installed last, so that it stands for all three */

#endif
