# Every setting of hearsay. A params.yaml in the working folder needs only the keys that it changes.
hearsay: 2  # the format of this file

moments:
  window: null  # such as 5m; null chooses one to suit the rate of the posts
  detector: adaptive  # adaptive, han, hsieh, zubiaga or every
  ranker: salient  # salient or textrank
  top: 10  # lines in a summary

# A budget for `analyse`; null scores everything. It takes the threads behind the summaries, and then the most
# discussed of each period of each event in turn, until either number is reached.
analysis:
  threads: null
  posts: null

display:
  timezone: null  # the zone of the times that people are shown, such as Europe/Paris; null is UTC

places:
  gazetteer: null  # your own table of name, lat and lon, as a path from the working folder

detectors:
  han:  # Han & Ciravegna, Table 1 and Algorithm 1
    alpha: 0.3  # the newest window's weight in EWM_MEAN
    span: 3  # S, the windows in DIFF_RMEAN
    blend: 0.01  # lambda, DIFF_RMEAN's weight in psi
    calibration: 24  # H, the windows that set the thresholds: 24 for a sudden event, 36 for a slow one
    threshold_cap: 100
    least_count: 10
  hsieh:  # flags a count above alpha * (mean + beta * deviation); the middles of the published ranges
    alpha: 0.85
    beta: 1.75
  zubiaga:  # flags a count above this share of the earlier counts
    share: 0.9
  adaptive:  # docs/moments.md says how these were chosen
    smoothing: 0.1  # the newest window's weight in the expected count
    noise: 0.15  # how far a steady stream's rate wanders between windows, at the least
    rise: 2.5  # standard deviations above the expected count that flag a window
    step: 2.6  # the same above the last few windows, in a busy stream
    step_in_decay: 1.6  # the same above the last window, while a burst is decaying
    claim: 7  # the surprise, in nats, at a widely used word that flags a window
    lively: 0.2  # the recent mean surprise at who is being answered, from which a conversation is lively
    reports: 3  # new reports since the last moment that flag a window of a lively conversation

live:
  lateness: null  # how long a window waits for late posts; null is 1m, or one window if that is shorter
  history: 20000  # the latest posts, from which `watch --verify` makes its stories

summaries:
  salient:
    model: null  # the path of a salience.npz of your own; null is the shipped one
    alike: 0.6  # posts whose words have this Jaccard index are copies
    common: 0.18  # a claim in this share of a window is always shown
    # A post's worth starts as the log odds that it is informative. The rest are on that scale.
    topical: 0.5  # the most that is added for using the window's own words, or taken for using none
    rumour: 0.9  # times the window's share of replies, the part that is the log odds of a rumour instead
    copies: 0.3  # added for each e-fold of copies
    reactions: 0.1  # added for each e-fold of replies and quotes in the window
    reply: 3.0  # taken from a reply
    redundancy: 4.0  # taken for each line above, times the cubed cosine of their words
    chatter: -1.0  # a post below these log odds comes after every report, new or old
  textrank:
    damping: 0.85
    tolerance: 1.0e-6  # PageRank stops when a word's score moves less than this on average, as in networkx

encoder:
  # Posts that are not in English need a second model, a download of 480 MB. With auto it is used if it is on this
  # machine, and downloaded when over a tenth of an event's posts need it. all always gets it, and english never uses it.
  languages: auto
  # A folder that holds the models, for a machine with no network: see docs/languages.md.
  # With null, each is downloaded from Hugging Face on first use.
  folder: null
  # Texts embedded at once. With null, one for each core.
  threads: null
  # Vectors kept in memory for texts that come again, at 1.8 kB each.
  remembered: 10000
  # In an event with over twice this many distinct posts, `analyse` and `verify` read this many in full, or this
  # share if that is more. The others get static vectors, which are quick and rougher. A share of 1 reads every post.
  in_full:
    posts: 5000
    share: 0.05

evidence:  # fact-checks and statements; see docs/evidence.md
  trusted: []  # accounts whose posts count as statements, by handle or id, as with --trust
  accept: 0.5  # the `match` from which a check is shown
  settle: 0.7  # and from which it may give a verdict
  statement_hours: 48  # a statement of how things stand settles no story that begins more than this long after it
  # Limits on each answer of a feed or a search, and on a search's pages of 100 claims.
  megabytes: 300
  seconds: 120
  pages: 100

experiment:
  model: stories  # stories, mtl3, mtl2-stance, mtl2-detection, branchlstm, niletmrg, majority or random
  protocol: events  # events (leave each labelled event out in turn), later, pheme-5, pheme-9 or rumoureval
  from_champion: true  # `stories` starts from the champion's weights, unless it has trained on a labelled event
  seed: 0
  scheduler: null  # a Dask scheduler, such as tcp://10.0.0.5:8786; null trains on this machine

# What a data set must meet to be trained on.
validation:
  events: 2  # events that have threads with a veracity
  threads_per_class: 2  # threads of each veracity
  rejected: 0.01  # the share of rows that reading may reject

promotion:
  measure: detection_macro_f1  # a challenger must beat the champion on this, beyond the paired 95% interval
  margin: 0.01  # and by at least this much
  # None of these may be worse beyond its own interval,
  guards: [check_first, wrongly_cleared, detection_macro_f1, stance_macro_f1, veracity_macro_f1]
  wrongly_cleared: 0.03  # but this one may not rise at all, once it is above this share of the false rumours
  threads: 20  # a comparison on fewer labelled threads decides nothing

verifier:  # docs/verifier.md says how these were chosen
  grouping:
    wording: 0.55  # the weight of shared terms in two threads' similarity; the rest is on their sentence vectors
    numbers: 2  # how much more a number weighs than another word
    hours: 1  # threads much further apart than this
    fade: 0.3  # lose this share of their similarity
    translated: 0.6  # the share that they gain if only one is in English, since they then share few terms
    least: 0.22  # the similarity from which two threads are neighbours
    neighbours: 20  # each thread has at most this many, itself included, and is read as their mean
    threshold: 0.34  # the mean similarity from which two groups of threads are one story
    caution: 1.0  # a small event raises it by up to this multiple, since there its own words look like a claim's
    crowding: 0.1  # it also rises by this power of an event's thousands of threads, as chance likenesses do
    doubting: 0.6  # a group of denials joins the nearest claim from this share of it
  network:
    hidden: 32  # units in the layer that the tasks share
    shared: true  # false gives each task such a layer to itself
    dropout: 0.1
    batches: 400  # steps of Adam, each on 512 posts
    learning_rate: 0.012
    penalties: {shared: 20, stance: 5, worth: 2, detection: 30, veracity: 5}  # L2 on a summed loss
    smoothing: 0.6  # the share of a thread's `rumour` that comes from its neighbours
  adapting:  # a model that starts from the champion keeps its sizes, and only its heads learn
    anchor: 1  # their distance from the champion's costs this multiple of their penalties
    batches: 100
  stance:  # what a first post's odds of being a denial or a question are multiplied by,
    doubt: 0.6
    contradiction: 5  # and those of a denial again, if it negates a word
    claimed: 0.6  # that this share of its story's first posts hold
  priority:
    untrue: 0.35  # in suspicion, the weight of reading like a false news rumour, against reading like hearsay or a scam
    doubts: 3  # a story counts as half doubted with this many denials,
    doubt_share: 0.05  # and more by this share of its posts
    reply: 0.6  # what a denial weighs if it is a reply, where the model is less often right
    copy: 0.5  # what a copy or a repost adds to spread, beside a post in its own words
    spread: 4  # the log of the spread that earns half the priority
    off_topic: 0.8  # the most that is taken from a story for being far from what its event is about,
    on_topic: [0.3, 0.8]  # and the likeness at which that is full and ends, where the mean post has 1
    repeat: 0.7  # the most that is taken from a story for being like a higher one,
    repeating: [0.5, 0.75]  # and the cosines at which that starts and is full
    related: 0.4  # the cosine from which two stories point to each other
    notable: 0.4  # the chance from which a story is said to read like hearsay, or like unconfirmed news
  verdicts:  # a verdict is given only where, on training events that were held out, it was
    precision: 0.9  # right this often, less two standard errors,
    event_precision: 0.8  # and this often in each event that has 30 threads with it,
    recall: 0.33  # given to this share of the threads that deserve it, since a rare verdict can pass by luck,
    stories: 15  # on at least this many stories
    events: 3  # in this many events
    wrongly_cleared: 0.03  # and `not_rumour` only where it went to at most this share of the false rumours

# The models of Kochkina et al.: branchlstm, mtl2-stance, mtl2-detection, mtl3 and niletmrg.
paper:
  # The smallest that the paper tries. `hearsay tune` searches the others.
  sizes: {lstm_layers: 1, lstm_units: 100, dense_layers: 1, dense_units: 300, l2: 1.0e-4}
  private_lstm: false  # veracity and detection each have one more LSTM layer, of their own
  dense_activation: relu  # or linear
  dropout: 0.5  # before each output layer
  weighted_losses: false  # MTL3 weights veracity 0.4 and the others 0.3, and MTL2 each 0.5; false adds them up
  l2_on: weights  # of the output layers; or outputs, as in the authors' code
  learning_rate: 0.003
  batch_threads: 128
  min_batches: 16  # a small data set gets smaller batches, so that an epoch has this many
  batch_branches: null  # such as the authors' 32: batches of branches, not of threads, which is far slower
  epochs: 50  # at most
  patience: 5  # epochs with no better score on the stopping set, after which the best epoch is kept
  stopping_share: 0.15  # of the training stories; 0 trains on all of them for every epoch
  word2vec: null  # a word2vec file, such as GoogleNews-vectors-negative300.bin; null uses the sentence encoder

# `hearsay tune` and `hearsay reproduce`.
reproduction:
  seeds: 3
  # The best of `hearsay tune --model mtl2-stance --protocol rumoureval`.
  rumoureval_sizes: {lstm_layers: 2, lstm_units: 100, dense_layers: 3, dense_units: 500, l2: 1.0e-4}
  trials: 30
  trial_epochs: 4  # at most
  trials_at_once: 5  # TPE proposes this many before it sees their results, with or without Dask

desk:
  retention: null  # such as 30d: posts stored longer ago are forgotten, and the log is kept. null keeps everything
  address: null  # at which people reach the desk, for the links in alerts; null is its host and port
  alerts:  # a story that nobody has taken up raises one
    top_share: 0.1  # if its priority is among this share of the latest stories', or among the five highest, and it is
    doubts: 2  # doubted: denied or questioned in this many wordings,
    doubted_share: 0.2  # and by this share of its posts;
    posts: 5  # or spreading fast: it has this many posts in an hour,
    stream_share: 0.002  # and this share of all the posts of that hour

service:
  workers: 1  # processes; one fills two cores
  # Beyond loopback, the service needs HEARSAY_TOKEN, or true here to say that something else guards it.
  guarded_elsewhere: false
  max_bytes: 8000000  # of a request's body
  max_posts: 10000
  max_characters: 40000  # of one text: the longest post that Reddit allows
  # A request within both of these never waits behind a larger one.
  small_bytes: 500000
  small_posts: 200  # /moments embeds nothing, so there the windows that hold a post count instead
  # How many requests of each size a worker holds at once. The next gets 429.
  small_queue: 32
  large_queue: 4
  upload_seconds: 30
  timeout_seconds: 300
