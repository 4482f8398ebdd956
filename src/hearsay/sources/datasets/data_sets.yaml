# Each data set's files with their addresses, and what they hold. Copies are packed in several ways, so no checksum would do.
pheme:
  files:
    PHEME_veracity.tar.bz2: https://ndownloader.figshare.com/files/11767817
    semeval2017-task8-dataset.tar.bz2: &training https://s3-eu-west-1.amazonaws.com/downloads.gate.ac.uk/pheme/{file}
  # Table 2 of Kochkina et al. Its 105,354 tweets count 772 sources twice.
  holds: {posts: 104582, threads: 6425, rumours: 2402, "true": 1067, "false": 638, unverified: 697, stances: 4519}
rumoureval:
  files:
    semeval2017-task8-dataset.tar.bz2: *training
    rumoureval2017-test.tar.bz2: http://alt.qcri.org/semeval2017/task8/data/uploads/{file}
    subtaska.json: &keys https://raw.githubusercontent.com/kochkinaelena/branchLSTM/5a5ba5923b024dd2c3a8a2047de0c866f06a0f6a/{file}
    subtaskb.json: *keys
  holds: {posts: 5568, threads: 325, stances: 5568}
crisislex:
  files:
    "{crisis}-tweets_labeled.csv": &t26 https://raw.githubusercontent.com/sajao/CrisisLex/d67cddd51131dbb28842209014f67cffe359ff42/data/CrisisLexT26/{event}/{file}
  holds: {posts: 14152}
crisislex-times:
  files:
    "{crisis}-tweetids_entire_period.csv": *t26
  holds: {posts: 97958}
crisislex-boston:
  files:
    2013_Boston_Bombings-ontopic_offtopic.csv: &t6 https://raw.githubusercontent.com/sajao/CrisisLex/d67cddd51131dbb28842209014f67cffe359ff42/data/CrisisLexT6/{event}/{file}
  holds: {posts: 10012}
streams:
  files:
    idrisi-en.tar.gz: https://codeload.github.com/rsuwaileh/IDRISI/tar.gz/3dfd62d867b23b7143999ffb29fe137d6ca5989b
    2013_Oklahoma_Tornado-ontopic_offtopic.csv: *t6
    "{crisis}-tweets_labeled.csv": *t26
  holds: {real posts: 36136}
