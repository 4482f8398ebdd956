# Every setting of hearsay. A params.yaml in the working folder needs only the keys that it changes.
hearsay: 1  # the format of this file

moments:
  window: null  # such as 5m; null chooses one to suit the rate of the posts
  detector: adaptive  # adaptive, han, hsieh, zubiaga or every
  ranker: salient  # salient or textrank
  top: 10  # lines in a summary

# `analyse` verifies the threads behind the summaries, then the most discussed ones until either budget is spent.
analysis:
  threads: 5000
  posts: 50000

detectors: {}

summaries:
  textrank:
    damping: 0.85
    tolerance: 1.0e-6  # PageRank stops when a word's score moves less than this on average, as in networkx

encoder:
  # A copy of Xenova/all-MiniLM-L6-v2 (tokenizer.json and onnx/model_quantized.onnx).
  # With null, the two files are downloaded from Hugging Face on first use.
  folder: null
  # Texts embedded at once. With null, one for each core.
  threads: null
  # Vectors kept in memory for texts that come again, at 1.8 kB each.
  remembered: 20000

experiment: {}
validation: {}
promotion: {}

verifier: {}

paper: {}

service: {}
