# How to recognise each format, and which path gives each column. docs/inputs.md explains the keys.
# The first shape that fits is taken. What follows a / in a name only tells shapes apart.
Twitter v1.1:
  has: created_at text|full_text user.|retweeted_status.|extended_tweet. id_str|user.screen_name
  id: id_str id
  time: created_at
  text: extended_tweet.full_text full_text text
  parent_id: in_reply_to_status_id_str in_reply_to_status_id
  thread: conversation_id_str
  quote_of: quoted_status quoted_status_id_str quoted_status_id
  repost_of: retweeted_status
  author: user.screen_name
  author_id: user.id_str user_id_str
  author_followers: user.followers_count
  badge: user.verified
  badge_type: user.verified_type
  bought: user.is_blue_verified=True user.ext_is_blue_verified=True
  private: user.protected=True
  lang: lang
  links: entities.urls.expanded_url entities.media.media_url_https extended_entities.media.media_url_https
    extended_tweet.entities.urls.expanded_url extended_tweet.extended_entities.media.media_url_https
  point: coordinates.coordinates
  versions: edit_history.edit_tweet_ids edit_info.initial.editTweetIds edit_info.edit.editControlInitial.editTweetIds
  finish: x
X archive: {has: tweet.created_at tweet.full_text, with: {tweet: Twitter v1.1}}
X web:
  has: legacy.full_text
  with: {legacy: Twitter v1.1, core.user_results.result: X/web user}
  text: note_tweet.note_tweet_results.result.text
  quote_of: quoted_status_result.result.tweet quoted_status_result.result
  repost_of: legacy.retweeted_status_result.result.tweet legacy.retweeted_status_result.result
  versions: edit_control.edit_tweet_ids edit_control.edit_control_initial.edit_tweet_ids
X/web user: {author: core.screen_name legacy.screen_name, author_followers: legacy.followers_count,
  private: privacy.protected=True legacy.protected=True}
X v2:
  has: id text created_at public_metrics.|edit_history_tweet_ids|edit_history_post_ids|referenced_tweets.|referenced_posts.|note_tweet.|note_post.|author.username|author_user.
  with: {author: X/user, author_user: X/user}
  id: id
  time: created_at
  text: note_tweet.text note_post.text text
  parent_id: referenced_tweets.type=replied_to referenced_posts.type=replied_to
  thread: conversation_id
  quote_of: referenced_tweets.type=quoted referenced_posts.type=quoted
  repost_of: referenced_tweets.type=retweeted referenced_posts.type=retweeted referenced_posts.type=reposted
  author: username
  author_id: author_id
  lang: lang
  links: entities.urls.expanded_url attachments.media.url attachments.media.preview_image_url _media.url
    _media.preview_image_url
  point: geo.coordinates.coordinates
  versions: edit_history_tweet_ids edit_history_post_ids
  finish: x
X/user: {author: username, author_id: id, author_followers: public_metrics.followers_count, badge: verified,
  badge_type: verified_type, private: protected=True}
X v2/page:
  has: data.text includes.
  with: {data: X v2, includes.tweets: X v2, includes.posts: X v2, includes.users: X/user}
  needs: includes.media data.attachments.media_keys includes.tweets.attachments.media_keys
  embeds: X v2
  read: x_pages
X compliance:
  has: delete.|drop.|undrop.|scrub_geo.|user_delete.|user_protect.|user_suspend.|user_undelete.|user_unprotect.|user_unsuspend.
  with: {delete: X/named, drop: X/named, undrop: X/named, scrub_geo: X/named, user_delete: X/named, user_protect: X/named,
    user_suspend: X/named, user_undelete: X/named, user_unprotect: X/named, user_unsuspend: X/named}
  deleted: delete drop
  restored: undrop
  closed: user_delete user_protect user_suspend
  reopened: user_undelete user_unprotect user_unsuspend
  unplaced: scrub_geo
X/named: {id: tweet.id status.id_str status.id, author_id: user.id user_id_str id, updated: event_at timestamp_ms}
# The results of a batch job do not say whether their ids are of posts or of accounts.
X compliance/geo: {has: id action=delete reason=scrub_geo, id: id, unplaced: id}
X compliance/batch: {has: id action=delete reason|redacted_at !reason=scrub_geo, id: id,
  author_id: id, deleted: id, closed: id}
X/notices:
  has: meta.result_count|errors.|detail|status=429|limit.track|warning.|disconnect.|friends|status_withheld|user_withheld|withheld.tweet|tweet_edit|user_profile_modification
    !data !id !text !time !created_at
  counted: rate-limit and other notices
snscrape:
  has: date rawContent|renderedContent user.username
  id: id_str id
  time: date
  text: rawContent content
  parent_id: inReplyToTweetIdStr inReplyToTweetId
  thread: conversationIdStr conversationId
  quote_of: quotedTweet
  repost_of: retweetedTweet
  author: user.username
  author_id: user.id
  author_followers: user.followersCount
  badge: user.verified
  lang: lang
  links: links.url outlinks media.fullUrl media.photos.url
  lat: coordinates.latitude
  lon: coordinates.longitude
  finish: x

Bluesky/record:
  time: createdAt created_at
  text: text
  parent_id: reply.parent.uri
  thread: reply.root.uri
  quote_of: embed.record.record.uri embed.record.uri
  repost_of: subject.uri
  lang: langs
  links: facets.features.uri embed.external.uri embed.media.external.uri
  images: embed.images.image.ref.$link embed.media.images.image.ref.$link
  rewrite: {quote_of: {"^.*/app\\.bsky\\.(graph|labeler|feed\\.generator).*": ""}}  # lists and feeds are embedded as posts are
  finish: bluesky
Bluesky/commit: {with: {record: Bluesky/record}, author_id: did, collection: collection, rkey: rkey,
  id: "at://{author_id}/{collection}/{rkey}", deleted: operation=delete action=delete}
Bluesky/account: {author_id: did, closed: active=False is_active=False, reopened: active=True is_active=True}
Bluesky/profile:
  author: handle
  author_id: did
  author_followers: followersCount followers_count
  verification: verification.verifiedStatus verification.verified_status
  verifier: verification.trustedVerifierStatus verification.trusted_verifier_status
Bluesky Jetstream: {has: did time_us, with: {commit: Bluesky/commit, account: Bluesky/account}, author_id: did,
  updated: time_us}
Bluesky Jetstream/2: {has: did seq $type|collection, with: {"": Bluesky/commit, account: Bluesky/account},
  updated: witnessedAt time}
Bluesky Jetstream/frame: {has: $type payload.did, inside: payload}
Bluesky Jetstream/info: {has: $type payload.|name}
Bluesky Tap: {has: type record.rkey|identity.did, with: {record: Bluesky/commit, identity: Bluesky/account}}
Bluesky:
  has: uri record. author.
  with: {record: Bluesky/record, value: Bluesky/record, author: Bluesky/profile}
  id: uri
  updated: indexedAt indexed_at
  quote_of: embed.record.record embed.record embeds.record.record embeds.record
Bluesky/repost:
  has: post.uri reason.by.
  with: {reason.by: Bluesky/profile}
  id: "reason.uri {repost_of}#reposted-by-{author_id}"
  time: reason.indexedAt reason.indexed_at
  repost_of: post
  embeds: Bluesky
  finish: bluesky
Bluesky/item: {has: post.uri post.record. !reason.by., with: {post: Bluesky}, around: reply.root reply.parent, embeds: Bluesky,
  inside: parent replies}
Bluesky/missing: {has: uri notFound|not_found|blocked, counted: blocked or missing posts}

Mastodon:
  has: id content account.
  id: id
  time: created_at
  updated: edited_at
  text: content
  warning: spoiler_text
  parent_id: in_reply_to_id
  quote_of: quote.quoted_status quote.quoted_status_id
  repost_of: reblog
  author: account.acct account.username
  author_followers: account.followers_count
  visibility: visibility
  lang: language
  url: url
  links: media_attachments.remote_url media_attachments.url card.url
  finish: mastodon
Mastodon/deletion: {has: event=delete payload, id: payload, deleted: payload}
Mastodon/event: {has: event payload|stream !time !text !created_at, unwrap: mastodon_event}
Mastodon/other: {has: _other|last_status.|all_day|account.acct _other|last_status.|all_day|type}
Mastodon archive/outbox: {has: orderedItems, unwrap: outbox}
Mastodon archive: {has: _author object, id: object.id id, time: published object.published, updated: object.updated,
  text: object.content, warning: object.summary, parent_id: object.inReplyTo, repost_of: type=Announce.object,
  author: _author, private: _private=True, url: object.url, finish: mastodon}
Accounts: {has: inbox|statuses_count|public_metrics.followers_count !text !full_text !content !time, counted: accounts}

Reddit:
  has: id created_utc selftext|link_id
  headers: selftext|linkid
  id: id
  time: created_utc
  text: body selftext
  title: title
  link_id: link_id
  parent_id: parent_id {link_id}
  thread: "{link_id} {id}"
  quote_of: crosspost_parent
  author: author
  url: permalink https://www.reddit.com/comments/{link_id}/_/{id} https://www.reddit.com/comments/{id}
  links: url
  rewrite:
    id link_id parent_id quote_of: {"^t[13]_": ""}
    text author: {'^(\[deleted\]|\[removed\]|NA)$': ""}
    url: {"^[^h/].*": "", "^/": "https://www.reddit.com/"}
    links: {'^/.*|.*reddit\.com/.*comments/.*': ""}
  inside: replies
  finish: reddit
Reddit/listing: {has: kind=Listing data., inside: data.children}
Reddit/thing: {has: kind=t1|kind=t3 data., inside: data}
Reddit/more: {has: kind=more data., counted: stubs for comments that were not fetched}

Telegram Desktop/account: {has: chats.list, unwrap: telegram_account}
Telegram Desktop/chat: {has: type messages.date messages.type, unwrap: telegram_chat}
Telegram Desktop: {has: _chat_id date, chat: _chat_id, number: id, id: "{chat}/{number}", time: date_unixtime date,
  updated: edited_unixtime, text: _text poll.question, answers: _answers, answers_in: _answers_in,
  parent_id: "{answers_in}/{answers} {chat}/{answers}", forwarded: _forwarded=True,
  name: from, author_id: from_id, channel: _channel, url: "https://t.me/c/{channel}/{number}",
  links: text.href, other: type=service, private: _personal=True,
  lat: location_information.latitude, lon: location_information.longitude, finish: telegram}
Telethon:
  has: id date peer_id.
  chat: peer_id.channel_id peer_id.chat_id peer_id.user_id
  channel: peer_id.channel_id
  number: id
  answers: reply_to.reply_to_msg_id
  answers_in: reply_to.reply_to_peer_id.channel_id
  in_topic: reply_to.forum_topic
  topic: reply_to.reply_to_top_id
  from_channel: fwd_from.from_id.channel_id
  from_number: fwd_from.channel_post
  forwarded: fwd_from
  id: "{chat}/{number}"
  time: date
  updated: edit_date
  text: message
  parent_id: "{answers_in}/{answers} {chat}/{answers}"
  repost_of: "{from_channel}/{from_number}"
  author: _sender.username from_id.user_id from_id.channel_id peer_id.channel_id
  url: "https://t.me/c/{channel}/{number}"
  links: entities.url media.webpage.url
  lat: media.geo.lat
  lon: media.geo.long
  other: action
  finish: telegram

Zeeschuimer: {has: source_platform data., inside: data}
YouTube/thread: {has: snippet.topLevelComment., inside: snippet.topLevelComment replies.comments}
YouTube: {has: id snippet.publishedAt snippet.textDisplay|snippet.textOriginal, id: id, time: snippet.publishedAt,
  updated: snippet.updatedAt, text: snippet.textOriginal snippet.textDisplay, parent_id: snippet.parentId,
  name: snippet.authorDisplayName, author_id: snippet.authorChannelId.value}
YouTube/video: {has: snippet.publishedAt snippet.channelTitle snippet.title, id: snippet.resourceId.videoId id.videoId id,
  time: snippet.publishedAt, text: snippet.title, name: snippet.channelTitle, author_id: snippet.channelId,
  url: "https://www.youtube.com/watch?v={id}"}
yt-dlp: {has: extractor comments., inside: comments}

# Tables. The words of their headers give the other columns.
Brandwatch: {headers: queryid url, id: url, text: fulltext snippet title}
Meltwater: {headers: hitsentence url, id: url, text: hitsentence openingtext headline title}
CrowdTangle: {headers: postcreated url, id: url, url: url, text: message description imagetext linktext,
  links: finallink link photo}
NodeXL: {headers: vertex1 tweet, id: importedid unifiedtwitterid, author: vertex1, url: twitterpagefortweet}
4CAT Telegram: {headers: chat threadid replyto, thread: ""}
rtweet: {headers: statusid screenname replytostatusid, zone: UTC}
TikTok comments: {headers: cid awemeid replyid, parent_id: replyid}
Apify: {headers: twitterurl authorusername, finish: x}
YouTube Data Tools: {headers: publishedatsql videotitle, text: videotitle}
Twitter: {headers: screenname timezone utcoffset, timezone: ""}  # those are the profile's
twarc-csv: {headers: authorusername conversationid|referencedtweetsretweetedid|publicmetricslikecount,
  versions: edithistorytweetids, rewrite: {text: {'\\n': "\n"}}, finish: x}
ExportComments: {headers: nameclicktoviewprofile|name comment, name: nameclicktoviewprofile name}
