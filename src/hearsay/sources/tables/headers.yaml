# A header is made of these words, in any order and casing, and each stands for its kind.
words:
  id: id pk
  str: str string
  uri: uri cid guid
  post: post tweet status message msg toot item submission
  video: video aweme
  comment: comment
  text: text body content contents
  full: full extended notetweet
  raw: raw rendered original
  caption: caption
  title: title headline
  description: description
  created: created creation create published publish posted sent taken
  time: time datetime timestamp parsed iso local
  date: date
  utc: utc gmt unix epoch unixtime ms
  edited: edited edit updated modified
  is: is
  to: to
  of: of
  reply: reply replied replies replying
  parent: parent
  reference: reference
  root: root
  thread: thread conversation
  quote: quote quoted shared
  repost: repost reposted retweet retweeted reweet reblog
  author: author user from sender account owner poster creator influencer commenter
  page: page channel profile
  screen: screenname handle acct uniqueid
  username: username login shortname
  name: name displayname nickname fullname
  followers: followers follower fans
  count: count number
  verified: verified
  type: type
  lang: lang language
  url: url permalink link
  urls: urls links media image images photo expanded
  lat: lat latitude
  lon: lon lng long longitude
  "": in at on the twitter x youtube facebook instagram tiktok telegram publicmetrics meta referencedtweets guess posting web
    universal extra attributes last

# The kinds that each column's header has, best first. One with ? may be absent, and = marks a header spelt just so.
columns:
  id: [comment id str?, id str post?, =tweetid, =statusid, =messageid, id, id post, =uri, =cid, id video, uri post? comment?]
  time: [comment created time? date? utc?, comment time date? utc?, comment date utc?, =createdat,
    =time, created post? video? time? date? utc?, time post? date? utc?, date post? utc?, =epoch]
  text: [full text post?, comment text raw?, =text, =tweettext, text raw?, comment, =message, text post raw?, =tweet,
    caption text?, description video, =desc, =snippet, =excerpt]
  title: [=post, title post? video?, description post]
  parent_id: [parent id str? post? comment?, reply to id str? post? comment?, reply to uri? url? post? comment? is?,
    to post id, to post uri, reference post id, parent url post?, parent uri? post? comment?]
  thread: [thread id? str?, root id post? comment? to?, root uri post? to?]
  quote_of: [quote of, quote id str? post?, quote uri post?, quote url post?]
  repost_of: [repost of is?, repost id str? post? of?, repost uri post?]
  author: [comment author screen? username?, screen author? post?, username author? page? post?,
    =author, author post?]
  name: [comment author name, author name post?, author title, page name, page title, =displayname, =nickname]
  bare_name: [=name]
  clock: [=hour]
  author_id: [author id str? post?]
  author_followers: [followers author? count? post?]
  badge: [verified author? is?]
  badge_type: [verified type author?]
  lang: [lang post? text?]
  url: [comment url, =url, url post? video?]
  links: [urls url? post?]
  lat: [lat]
  lon: [lon]
  updated: [edited time? date? utc?]
  rumour: [=rumor]
  visibility: [=visibility]
