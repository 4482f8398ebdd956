# Patterns for whole words, by language. Spaces separate them, and "_" stands for a space within a phrase.

# They deny the claim of their whole sentence, wherever they stand in it.
debunking:
  any: fake[ds]? hoax(es|ed)?
  en: false(ly|hoods?)? untrue bogus baseless unfounded groundless unsubstantiated incorrect(ly)?
    inaccurate erroneous(ly)? debunk\w* refut\w+ rebut\w* disprove[dn]? den(y|ies|ied|ying|ials?) retract\w* fabricat\w+
    made.up myths? scams? fraudulent doctored photoshop\w* mis(information|captioned|identified|reported) disinformation
    satire satirical prank phone?y fictional fictitious nonsense (is|are|was|were)_wrong wrongly mistakenly rule[ds]_out
    (dismiss|reject|quash|dispel|scotch|shoot|shot|shut|slam|dispute|disregard|ignore)\w*(_\w+){0,2}_(rumou?rs?|reports?|claims?|allegations?|speculation)
    unrelated unconnected (no|without)_(truth|basis|foundation) contrary_to
  es, pt, gl, ca: fals[oa]s? bulos? boatos? mentiras? desm[ie]+nt\w+ nieg[ao]n? neg(a|am|ou|ó) infundad[oa]s? montajes? farsa estafa descart(a|an|am|ou|ó)
  fr: faux fausses? infox intox canular dément\w* infondée?s? arnaque
  it: fals[ie] bufal[ae] sment\w+ infondat[aeio] truffa
  de, nl: falsch(e[mnrs]?|meldung\w*)? unwahr\w* gefälscht\w* erfunden dementier\w+ onwaar onjuist\w* valse? nep(nieuws)? ontken\w+
  pl, tr, id, ms, tl: fałsz\w* nieprawd\w+ dementuj\w+ yalan\w* asılsız\w* sahte hoaks palsu bohong (mem|di)?bantah peke
  ru, uk: фейк\w* ложн\w+ ложь неправд\w+ опроверг\w+ спростув\w+ недостоверн\w+ не_соответству\w+_действительности
  ar, fa: و?[تين]نفي و?نفت و?نفى (ال)?كاذبة? (ال)?زائفة? مفبركة? لا_صحة تکذیب
  hi: फर्जी फ़र्ज़ी झूठी? गलत खंडन
  zh: 谣言 謠言 辟谣 闢謠 不实 不實 虚假 虛假 假消息 否认 否認
  ja: デマ 誤り 誤情報 事実無根 偽情報
  ko, th: 가짜 허위 거짓 사실무근 ข่าวปลอม ไม่จริง
# They deny what follows them in their clause.
negating:
  en: not no never none nobody nothing unlikely neither nor cannot \w+n't (is|was|are|were|did|does|do|has|have|wo)nt
  es, ca: no nunca jamás ning[uú]n[oa]? nadie tampoco
  pt, gl: não non nunca nenhuma? ninguém
  it: non nessun[oa]?
  fr: n'\w+ ne pas aucune? jamais
  de, nl: nicht kein(e[mnrs]?)? nie(mals)? niemand niet geen nooit
  pl, id, ms, tl: nie tidak bukan belum hindi walang
  ru, uk, el: не нет ні немає δεν
  ar, fa, iw: و?لا و?لم و?لن و?ليست? غير نیست לא אין
  hi: नहीं
  zh: 没有 沒有 并未 並未 不是 并非 並非 尚未 未发生 未發生 不会 不會
  ja: ません ていない ではない なかった
  ko: 않 없 아니 아닙
  th: ไม่
  tr: \bdeğil\w* \byok(tur)?\b \Bm[ae](?=d[ıi]|m[ıi]ş|y[ae]c[ae]k)
# So do these verbs.
denying:
  en: den(y|ies) rule[ds]_out
# The speaker does not vouch for what is said.
hedging:
  en: alleged(ly)? apparently reported(ly)? reports rumou?r(s|ed)? claim(s|ed|ing)? purported(ly)? supposed(ly)? unconfirmed
    unverified may might could possibl[ey] perhaps whether if unclear speculation investigat(es?|ing) looking_into checking
    aware_of circulating (are|people)_saying suspected said_to believed_to feared exercise drill simulat\w+
  es, pt, it: supuest\w+ supost\w+ presunt\w+ rumor(es)? voci posibl\w+ possível possibil\w+ podría poderia potrebbe
    investiga(ndo|mos|n)? circula\w*
  fr: rumeurs? présumée?s? aurai(t|ent) serai(t|ent) pourrai(t|ent) circule\w*
  de, nl: angeblich\w* gerücht\w* unbestätigt\w* möglicherweise gerucht\w* mogelijk onbevestigd\w*
# The speaker says that they do not know, in words that would otherwise read as a denial.
withholding:
  en: (not|cannot|\w+n't|unable_to|yet_to|neither|never)(_(yet|been|be|able|to|\w+ly))*_(confirm(ed)?|verif(y|ied)|known?|say|comment|clear|ruled?_out|den(y|ied))
    no_(\w+_)?(comment|confirmation|word)
  es, pt, it: (no|não|non|sin|sem)(_\w+){0,2}_(confirm|conferm|descart|esclu)\w+
  fr: pas(_\w+){0,2}_(confirm|exclu)\w*
  de, nl: (nicht|niet)_(bestätig|bevestig|ausschließ|ausgeschlossen)\w*
# What makes a story graver than a statement that lacks it.
aggravating:
  en: because caused? due blamed? deliberate(?:ly)? by_an?_\w+ bombs? terror\w* attack\w* arson sabotage\w* cover.?up dead deaths? die[ds]?
    kill\w* injur\w+ trapped missing toxic poison\w* arrest\w* closed? shut cancel\w* collaps\w* burst\w* breach\w* broken?
    destroy\w* contaminat\w* unsafe leak\w* evacuat\w* flood\w* fire
# Something that was so is so no longer.
ceasing:
  en: no_longer (is|are|now)_over ended lifted restored resumed re-?open(s|ed)? again cleared under_control put_out extinguished
    freed released found_(safe|alive) (is|are)_now
  es, pt, it, fr, de: ya_no já_não non_\w+_più n'\w+_plus nicht_mehr
# What a negation must deny for "It is not ..." to be about the claim before it.
affirming:
  en: true real correct accurate genuine authentic happen\w* occur\w* took_place take_place evidence proof signs? such the_case exists?
    thing ours
  es, pt, fr, it, de, nl, id, ru, ar: cierto verdad verdade\w* vrai vero wahr stimmt waar klopt benar правда صحيح
# What a rumour is called by those who answer it.
reporting:
  en: reports? rumou?rs? claims? stor(y|ies) accounts? allegations? suggestions? speculation messages? posts? confirms?
    cases incidents? aware_of social_media online
  es, pt, fr, it, de, nl: informa(ción|ção|tions?|zione) noti[cz]i[ae]s? notícias? meldung(en)? berichte?n?
  ja: という との 情報は? 噂は?
  zh: 网传 關於 关于 的?(消息|传言|傳言|说法)[是为系]?
  ru, uk: информаци\w+ сообщени\w+ слухи інформаці\w+
# A post need not name the picture that it shares.
picturing:
  any: (ph|f)oto(graph)?s? v[ií]d[eé]os? image[nms]? pictures? pics? footage clips? shows? depicts? muestra mostra montre zeigt
# They only lead up to what a negation falls on.
supporting:
  en: is are was were be been being has have one body longer yet currently ever even known plans? intention need treat(ed|ing) considered believed thought received recorded detected found
    threat risk danger made issued ordered declared imposed going
  es, pt, fr, it, de, nl: hay hubo há houve fait eu alcun[ao]? stat[ao] gibt gab wurden? er über eine[mnrs]? été par
  ru: явля[ею]тся
# To deny a link is to deny the whole claim, and neither of its ends.
linking:
  en: shows? (been_|believed_to_be_|thought_to_be_|known_|\w+ly_)?(connect(ed|ions?)|link(s|ed)?|related|relation|involve(d|ment)|to_do_with)(?=_(to|with|in|between))
# Denying one more of something denies only that.
counting:
  en: second third another other further additional multiple several
  es, pt, fr, it, de: segund[oa] otr[oa]s? outr[oa]s? deuxième autres? second[oa] altr[oaie] zweite[nrs]? weitere[nrs]?
# These four are often denied, and the encoders take one for another, or an explosion for a fire.
dying:
  en: dead deaths? die[ds]? dying kill\w* fatal\w* bodies lives murder\w* perish\w* drown\w* rip toll
  es, pt, it, fr: muert\w+ mur(ió|ieron) mueren? falle[cz]\w+ mort\w* morre\w+ décè?é?[sd]\w* tuée?s?
  de, nl: tote[nr]? tot getötet todes\w+ gestorben starb\w* doden? dood omgekomen
injuring:
  en: injur\w+ hurt wound\w+ harmed casualt\w+ hospitali[sz]ed
  es, pt, it, fr: herid\w+ lesionad\w+ ferid\w+ ferit\w+ blessée?s?
  de, nl: \w*verletzt\w* gewond\w*
arresting:
  en: arrest\w* custody detain\w* apprehend\w* caught captured held nabbed
  es, pt, it, fr: deten(id|ci)\w+ arrest\w+ detid\w+ presos? arrêtée?s? interpell\w+
  de, nl: festgenommen festnahme\w* verhaft\w+ aangehouden gearresteerd
exploding:
  en: explo[sd]\w+ blasts? bomb\w* detonat\w+ blew blown ieds? devices?
  es, pt, it, fr, de, nl: e[xs]plo[sd]\w+ bomb\w* ordigno
# With these a statement denies bad news without a negation.
reassuring:
  en: safe intact holding normal(ly)? as_usual open alive well fine unharmed unaffected undamaged healthy accounted_for
# Small words that show a short text's language.
common:
  en: the of in to and is for on at with are was it this that has have not from by a no
  es: el la los las de del que una un se ha han está hay en es por y no al
  pt: o a os as que uma um não foi de da do no na em há é está
  fr: le la les de des du est un une pas au à a et été en
  it: il la le di che è non della del ha un una a sono stato nel
  de: der die das den ist nicht ein eine wurde im und keine hat
  nl: de het een niet geen is zijn van
