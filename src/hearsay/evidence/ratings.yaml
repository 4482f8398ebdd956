# Ratings that settle a claim, without regard to case or accents. Any other, such as "Misleading" or "Half true", does not.
refuted:
  en: false, mostly false, totally false, completely false, false claim, false information, false news, fake, fake news,
    fake quote, fake photo, fake video, hoax, scam, fraud, pants on fire, four pinocchios, 4 pinocchios, incorrect,
    inaccurate, wrong, untrue, not true, not real, not correct, not accurate, not legit, debunked, baseless, unfounded,
    fabricated, fabrication, fiction, made up, myth, lie, altered, altered photo, altered image, altered video, doctored,
    manipulated, manipulated media, manipulated image, manipulated video, digitally altered, ai generated, deepfake,
    miscaptioned, misattributed, incorrect attribution, satire, labeled satire, originated as satire, misinformation,
    disinformation
  es: falso, falsa, es falso, bulo, es un bulo, mayormente falso, mentira, montaje, estafa, timo, desmentido, incorrecto,
    no es cierto, no es verdad, generado con ia
  pt: é falso, é fake, boato, é boato, errado, golpe, farsa, montagem, não é verdade
  fr: faux, fausse, c'est faux, plutôt faux, infox, intox, canular, arnaque, photomontage, inexact
  it: bufala, notizia falsa, panzana pazzesca, pinocchio andante, truffa, non è vero
  de: falsch, größtenteils falsch, frei erfunden, falschmeldung, fälschung, gefälscht, manipuliert, stimmt nicht, unwahr
  nl: onwaar, onjuist, vals, nep, nepnieuws, niet waar, klopt niet, grotendeels onwaar
  nordic: falsk, falskt, feil, helt feil, faktisk helt feil, forkert, usant, väärin, epätosi
  pl: fałsz, nieprawda, fałszywe, raczej fałsz
  cs, sk: nepravda, lež, nepravdivé
  hr, sr, bs: netočno, netačno, neistina, lažna vijest, lažna vest, лажна вест, нетачно
  ro, ca: fals
  hu: hamis, nem igaz, álhír
  el: ψευδές, ψευδής, ψευδής ισχυρισμός, λάθος
  tr: yanlış, yalan, asılsız, sahte, montaj
  ru, uk, bg: фейк, ложь, неправда, неверно, брехня, невярно
  ar: خطأ, خاطئ, زائف, كاذب, مزيف, مفبرك, غير صحيح, كذب
  fa, ur: نادرست, دروغ, جعلی, شاخ دار, غلط, جھوٹ
  he: לא נכון, שקר, פייק
  south asian: गलत, ग़लत, झूठ, फर्जी, फ़र्ज़ी, असत्य, মিথ্যা, ভুয়া, ভুল, தவறு, பொய், తప్పు, അസത്യം
  id, ms: salah, hoaks, keliru, palsu, tidak benar, konten palsu, penipuan
  tl, sw, vi, th: hindi totoo, peke, uongo, si kweli, sai, tin giả, sai sự thật, ปลอม, ข่าวปลอม, เท็จ
  zh: 錯誤, 错误, 虚假, 虛假, 谣言, 謠言, 不实, 不實, 假
  ja, ko: 誤り, 虚偽, デマ, 거짓, 대체로 거짓, 사실 아님, 전혀 사실 아님
confirmed:
  en: true, mostly true, correct, mostly correct, accurate, mostly accurate, correct attribution, confirmed, verified,
    authentic, genuine, real, legit, geppetto checkmark
  es: verdadero, verdadera, es verdadero, cierto, es cierto, verdad, es verdad, mayormente verdadero, correcto
  pt: verdadeiro, verdade, é verdade, fato, é fato, comprovado
  fr: vrai, c'est vrai, plutôt vrai, exact
  it: vero, notizia vera
  de: richtig, wahr, stimmt, größtenteils richtig
  nl: waar, juist, klopt, grotendeels waar
  nordic: sant, sandt, helt sant, faktisk helt sant, riktig, totta
  slavic: prawda, pravda, točno, tačno, istina, правда, верно, вярно
  ro, hu, el, tr: adevărat, igaz, αληθές, doğru
  ar, fa, he: صحيح, حقيقي, درست, נכון
  south asian: सच, सही, सत्य, সত্য, உண்மை
  id, tl, sw, vi, th: benar, totoo, kweli, đúng, จริง, ข่าวจริง
  zh, ja, ko: 正確, 正确, 属实, 屬實, 사실, 대체로 사실
