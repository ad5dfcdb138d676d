# From a file of labelled texts to a saved model. docs/classes.md then teaches it a new class.
# The messages to this shop are made up: a language model wrote and labelled them.
output: results/messages
seeds: [0, 1, 2]

datasets:
  messages:
    kind: table
    path: messages.csv
    target: topic
    text_column: message
    classes_per_task: 2

transfer:
  messages:
    dataset: messages
    train_fraction: 0.8
    representation: {kind: hashed_text, unit: letters, dimension: 2048}
    # A pretrained encoder is more accurate, and needs `pip install '.[text]'`:
    # representation: {kind: encoder, model: sentence-transformers/all-MiniLM-L6-v2}
    methods:
      fine_tune: {}
      class_sums: {dimension: 1000} # few rows need few random features
    model: class_sums
