# A header is made of these words, in any order and casing, and each stands for the kinds that list it.
words:
  id: id pk
  str: str string
  uri: uri cid guid
  post: post tweet status message msg toot item submission selftext sourcetweet mensaje mensagem nachricht messaggio
    bericht pesan mesaj сообщение повідомлення رسالة 消息
  video: video aweme
  comment: comment commenter comentario comentário commentaire kommentar commento komentar yorum комментарий коментар
    تعليق 评论 コメント 댓글
  text: text body content contents selftext texto texte testo tekst teks metin contenido conteúdo conteudo contenu
    contenuto inhalt inhoud treść içerik текст نص النص 内容 正文 本文 내용
  full: full extended notetweet completo complet
  raw: raw rendered original
  caption: caption
  title: title headline título titulo titre titel titolo
  description: description
  created: created creation create published publish publication posted sent taken pub publicación publicacion
    publicação creación criação création erstellt veröffentlicht gesendet 发布 投稿 작성
  time: time datetime timestamp parsed iso local hora horario horário heure uhrzeit zeit zeitstempel horodateur
    horodatage marcatemporal carimbodedatahora datahora dataora fechayhora tijd godzina waktu saat время час وقت الوقت 时间 時間 日時 시간
  date: date fecha datum tanggal tarih дата تاريخ التاريخ 日期 日付 날짜
  utc: utc gmt unix epoch unixtime ms
  zone: timezone tz utcoffset zeitzone zonahoraria fusohorário fuseauhoraire
  edited: edited edit updated modified
  deleted: deleted removed
  private: private protected
  forwarded: forwarded forward fwd
  is: is was
  to: to
  of: of
  reply: reply replied replies replying respuesta resposta réponse antwort
  parent: parent
  reference: reference referenced ref referencedtweets referencedposts sourcetweet
  root: root
  thread: thread conversation
  quote: quote quoted shared
  repost: repost reposted retweet retweeted reweet reblog
  author: author user from sender account owner poster creator influencer commenter autor auteur autore usuario usuário
    utilisateur utente benutzer nutzer absender remitente remetente expéditeur gebruiker pengguna penulis yazar
    kullanıcı автор пользователь отправитель الكاتب المستخدم 作者 用户 ユーザー 작성자
  page: page channel profile
  chat: chat channel peer dialog canal kanal канал чат
  screen: screenname handle acct uniqueid
  username: username login shortname
  name: name displayname nickname fullname nombre nome nom naam nama
  followers: followers follower fans seguidores abonnés
  count: count number
  verified: verified
  type: type
  lang: lang language idioma langue sprache lingua
  url: url permalink link enlace lien ссылка 链接
  urls: urls links media image images photo photos expanded attachment
  lat: lat latitude latitud
  lon: lon lng long longitude longitud
  "": in at on the twitter x youtube facebook instagram tiktok telegram publicmetrics meta guess posting web universal
    extra attributes last mcl 0 de del do du et und am

# The kinds that each column's header has, best first. One with ? may be absent, and = marks a header spelt just so.
columns:
  id: [comment id str?, id str post?, =tweetid, =statusid, =messageid, id, id post, =uri, =cid, id video, uri post? comment?]
  time: [comment created time? date? utc?, comment time date? utc?, comment date utc?, =createdat,
    =time, created post? video? time? date? utc?, time post? date? utc?, date post? utc?, =epoch, =data, =ora]
  text: [full text post?, comment text raw?, =text, =tweettext, text raw?, comment, =message, text post raw?, =tweet,
    caption text?, description video, =desc, =snippet, =excerpt, =mensaje, =mensagem, =nachricht, =messaggio, =bericht,
    =pesan, =mesaj, =сообщение, =повідомлення, =رسالة, =消息]
  title: [=post, title post? video?, description post]
  parent_id: [parent id str? post? comment?, reply to id str? post? comment? reference?,
    reply to uri? url? post? comment? is?, to post id, to post uri, parent url post?, parent uri? post? comment?,
    =respuestaa, =respostaa, =réponseà, =antwortauf]
  thread: [thread id? str?, root id post? comment? to?, root uri post? to?]
  quote_of: [quote of, quote id str? post? reference?, quote uri post?, quote url post?, =quotedstatus]
  repost_of: [repost of is?, repost id str? post? of? reference?, repost uri post?, =retweetedstatus]
  author: [comment author screen? username?, screen author? post?, username author? post?, =authormetaname,
    =nombredeusuario, =nomedeusuário, =nomdutilisateur, =benutzername, =author, author post?,
    username page chat? author?]
  name: [comment author name, author name post?, author title, page name chat?, page title chat?, =displayname, =nickname]
  author_id: [author id str? post? comment? page? chat?]
  author_followers: [followers author? count? post?]
  lang: [lang post? text?]
  url: [comment url, =url, url post? video?]
  links: [urls url? post?]
  lat: [lat]
  lon: [lon]
  updated: [edited time? date? utc?]
  rumour: [=rumor]
  # These are not columns of posts, and say something of those that are.
  bare_name: [name]
  clock: [=hour]
  timezone: [zone]
  badge: [verified author? is?]
  badge_type: [verified type author?]
  visibility: [=visibility]
  private: [private is? author?]
  deleted: [deleted is? post? comment? time? date? utc?]
  forwarded: [forwarded is? author? id? name? username? time? date? utc? chat? page?]
  reference: [reference id str? post?, =referencedtweets, =referencedposts, =originaltweetid]
  reference_type: [reference type post?, type post, =type]
# A header that holds another column may also name the chat within which a message is numbered.
chat: [chat id page?, chat page? username? name? title?]
# The keys under which APIs and tools put their lists of posts.
wrappers: [data, posts, statuses, tweets, tweet, feed, thread, ancestors, descendants, comments, items, results, records,
  rows, videos, messages]
