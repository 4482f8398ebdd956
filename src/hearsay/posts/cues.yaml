# Cue words: how a post is worded, whatever it is about. A model learns what each group is worth, and every word of a
# group is then worth the same, in any language. The lists are model-written, and name no event.
# words: whole words; a final * allows any ending, and _ is a space. The "t" is what is left of "n't".
# parts: matched anywhere, for scripts that have no spaces or that join articles to words.
affected_people:
  words: >-
    dead death* died dies kill* injur* wounded casualt* victim* missing trapped rescu* surviv* hostage* bodies fatalit*
    displaced homeless evacuee* hospitali* toll
    muert* fallecid* herid* víctima* desaparecid* atrapad* rescat* damnificad* rehenes
    morti morto ferit* vittim* dispers* sfollat* intrappolat* ostagg*
    mortos mortes ferid* vítima* morts blessé* disparu* otage* tote toten verletzt* vermisst* opfer
    погиб* пострада* ранен* жертв* убит* пропал* спасен* спасли заложник* госпитализ* смерт*
    मौत मृत* घायल* लापता फंस* हताहत शव मारे बचाया बंधक
  parts: >-
    قتيل قتلى مقتل جرحى جريح إصاب اصاب مصاب ضحايا وفاة وفيات مفقود محاصر عالق إنقاذ رهائن نازح
    死亡 遇难 遇難 受伤 受傷 伤亡 傷亡 失踪 失蹤 失联 被困 获救 救出 人质 死者 負傷 けが 怪我 重傷 行方不明 安否 救助 犠牲 人質
    เสียชีวิต บาดเจ็บ สูญหาย ผู้ตาย ติดอยู่ กู้ภัย ตัวประกัน
infrastructure:
  words: >-
    road* bridge* highway* street* airport* flight* rail* station* school* hospital building* homes houses power
    electric* outage* blackout* dam closed closure* collaps* damag* destroy* suspend* cancel* blocked
    carretera* puente* aeropuerto* vuelos edificio* viviendas escuela* daño* derrumb* colaps* cerrad* apagón destruid*
    strad* ponte ponti edifici* scuol* croll* danni chius* inagibil* ferrovi* interrott*
    estrada* prédio* desab* routes pont fermé* dégâts détruit* effondr* brücke* straße* gesperrt strom* eingestürzt
    дорог* мост* аэропорт* здани* школ* электр* разруш* обруш* рухнул* поврежд* перекры* закрыт* отключ* ущерб*
    सड़क* पुल इमारत* मकान* बिजली स्कूल* रेल* उड़ान* ढह* क्षतिग्रस्त नुकसान बंद
  parts: >-
    طريق جسر مطار مبنى مباني منازل مدارس كهرباء انهيار انهار إغلاق اغلاق انقطاع أضرار تدمير
    道路 公路 桥 橋 机场 機場 航班 铁路 地铁 建筑 房屋 学校 停电 停電 倒塌 坍塌 封闭 关闭 中断 停运 受损
    空港 建物 住宅 断水 倒壊 崩落 崩壊 通行止 運休 欠航 閉鎖 見合わせ 被害
    ถนน สะพาน สนามบิน อาคาร โรงเรียน ไฟดับ ไฟฟ้า ถล่ม พัง เสียหาย ปิดการ
advice:
  words: >-
    warn* alert* evacuat* avoid advis* caution shelter* stay_inside stay_indoors stay_away urge* hotline* emergency
    danger* forecast* prepare* boil
    alerta* aviso* evacua* evit* precauci* refugio* emergencia* peligro* recomend*
    allert* allarme emergenz* pericol* attenzione emergência alerte* évacu* évitez urgence warnung* evakuier* gefahr*
    предупрежд* эваку* избега* опасн* внимание укрыти* покин* чс
    चेतावनी अलर्ट सतर्क सावधान* खाली बचें हेल्पलाइन आपात* खतर* सलाह
  parts: >-
    تحذير تحذر يحذر إخلاء اخلاء إجلاء تجنب طوارئ خطر ابتعد ملاجئ إنذار
    警告 预警 警报 警報 撤离 疏散 避难 避難 注意 远离 请勿 紧急 緊急 危险 危険 警戒
    เตือน อพยพ หลีกเลี่ยง ระวัง ฉุกเฉิน อันตราย สายด่วน
donations:
  words: >-
    donat* volunteer* relief fund* charit* aid supplies red_cross
    donaci* donar dona donativ* voluntari* víveres acopio cruz_roja
    donazion* donare volontar* raccolta_fondi croce_rossa doaç* doar voluntári* dons bénévole* spende* freiwillig*
    пожертв* волонт* доброволь* донор* гуманитар* сбор_средств
    दान स्वयंसेवक* राहत चंदा रक्तदान
  parts: >-
    تبرع متطوع إغاثة اغاثة مساعدات
    捐 志愿者 物资 物資 募金 寄付 義援金 ボランティア 献血
    บริจาค อาสา ถุงยังชีพ
sympathy:
  words: >-
    pray* thoughts condolence* rip rest_in_peace heart* god bless* sad sorry love solidarity hope hoping hugs stay_strong
    oracion* oración orar oremos rez* dios triste* fuerza pésame condolencia* solidaridad abrazo* corazón ánimo
    preghier* preghiamo prego dio forza cuore abbracci* cordoglio condoglianze solidarietà pensier* vicini
    deus luto força oraç* pensées prière* courage gedanken beileid beten traurig*
    соболезн* молю* молим* молитв* бог* господи держитесь скорб* сочувств* жаль грустно надеюсь сердц*
    प्रार्थना* दुआ* भगवान ईश्वर संवेदना* दुख* दुःख* श्रद्धांजलि दिल
  parts: >-
    اللهم الله يارب تعازي دعاء دعوات قلوبنا قلبي حزين تضامن
    祈祷 祈福 祈禱 保佑 哀悼 安息 加油 平安 难过 心痛 祈り 祈って 祈る 冥福 お見舞い お悔やみ 悲しい 頑張 ますように
    ภาวนา สวดมนต์ เสียใจ กำลังใจ ขอให้ ไว้อาลัย เศร้า คุ้มครอง 🙏 💔 ❤ 😢
report:
  words: >-
    breaking update* confirm* report* official* police authorit* says said according minist* govern* mayor spokes*
    at_least announc* arrest* suspect* investigat* firefighter* witness*
    urgente última_hora inform* reporta* oficial* policía autoridad* según gobierno al_menos bomberos
    ultim_ora conferm* polizia autorità secondo almeno sindaco vigili protezione_civile
    polícia segundo bombeiros selon pompiers au_moins polizei laut behörde* mindestens feuerwehr
    срочно сообщ* подтверд* официальн* полици* власти мчс заявил* по_данным губернатор* министр* задержа*
    ब्रेकिंग पुष्टि पुलिस अधिकारि* अधिकारी प्रशासन सरकार मंत्री अनुसार मुताबिक रिपोर्ट
  parts: >-
    عاجل أكد تؤكد يؤكد شرطة سلطات وزارة مسؤول حكومة أعلن تعلن مصادر الدفاع_المدني
    快讯 突发 证实 确认 警方 官方 当局 政府 报道 通报 至少 消防 速報 発表 確認 警察 によると 逮捕
    ด่วน ยืนยัน ตำรวจ เจ้าหน้าที่ รายงาน แถลง รัฐบาล อย่างน้อย
hazard:
  words: >-
    earthquake* quake* magnitude aftershock* tsunami flood* fire* wildfire* storm* hurricane* cyclone* typhoon* landslide*
    explosion* blast* crash* derail* shooting* shots gunm* attack* bomb* leak*
    terremot* sism* magnitud* réplica* inundaci* incendi* explosión accidente* tiroteo* ataque*
    scoss* alluvion* esplosion* frana incidente attentat* incêndio enchente* séisme inondation* erdbeben hochwasser brand
    землетрясен* магнитуд* наводнен* пожар* взрыв* авари* крушен* стрельб* теракт* ураган*
    भूकंप तीव्रता बाढ़ आग विस्फोट धमाक* हादस* दुर्घटना हमल* गोलीबारी तूफान भूस्खलन
  parts: >-
    زلزال هزة فيضان سيول حريق انفجار حادث هجوم إطلاق_نار إعصار عاصفة
    地震 余震 海啸 洪水 火灾 爆炸 事故 袭击 枪击 台风 津波 震度 氾濫 浸水 火災 火事 爆発 台風 土砂
    แผ่นดินไหว สึนามิ น้ำท่วม ไฟไหม้ เพลิงไหม้ ระเบิด อุบัติเหตุ พายุ กราดยิง
chatter:
  words: >-
    i im my me you your u lol lmao omg wow wtf haha* damn fuck* shit* gonna wanna yeah guys thanks crazy
    yo mi mis jaja* jeje* mierda gracias io mio mia ahah* cazzo grazie paura miedo eu meu minha kkk* je mon mdr ich mein*
    я мне меня мой моя ты тебя аха* хаха* лол блин бля* спасибо вау ужас*
    मैं मुझे मेरा मेरी मेरे तुम यार हाहा* वाह धन्यवाद
  parts: >-
    ههه أنا والله شكرا واو
    我 你 哈哈 天哪 天啊 谢谢 好怕 啊 私 僕 俺 笑 www やば ヤバ びっくり ありがとう 怖い こわい だね かな
    ฉัน ผม 555 ขอบคุณ โอ้ย กลัว จังเลย 😂 🤣 😭 😱
denial:
  words: >-
    not no never false fake hoax untrue denie* deny debunk* isn wasn hasn didn aren
    falso falsa bulo desmient* non smentit* smentisc* bufala não pas faux nicht kein* falsch*
    не нет фейк* ложь ложн* опроверг* नहीं फर्जी झूठ* खंडन لا لم ليس
  parts: >-
    تنفي ينفي كاذب غير_صحيح 没有 并未 不实 辟谣 谣言 否认 デマ 誤報 否定 ません ไม่ ข่าวปลอม
# The groups above also serve the salience model, whose stored weights depend on them. Those below are the verifier's.
refuting:
  words: >-
    been_denied bogus debunk* fabricat* fake* false* hoax* inaccurate incorrect made_up misinformation never_happened
    no_evidence nonsense not_correct not_happen not_real not_true photoshop* stop_spreading stop_sharing t_happen t_real
    t_true untrue unfounded baseless no_truth not_the_case doctored t_spread not_spread t_share not_share
    falso* falsa* bulo* desmient* desmenti* no_es_cierto no_es_verdad no_es_real montaje infundad* no_difund*
    bufal* smenti* non_è_vero non_e_vero infondat* fotomontagg* falsi boato* desment* não_é_verdade montagem
    faux fausse* intox dément* pas_vrai infondé* canular infox falsch* stimmt_nicht dementi* gefälscht erfunden
    nep nepnieuws onwaar klopt_niet niet_waar ontken* yalan* asılsız sahte doğru_değil hoaks bohong palsu tidak_benar bantah*
    membantah nieprawd* fałsz* dementuj* фейк* ложь ложн* опроверг* неправда не_правда вброс* спростува* брехн*
    फर्जी फ़र्ज़ी झूठ* खंडन hindi_totoo peke
  parts: >-
    تنفي ينفي نفت_الشرطة نفت_السلطات نفت_الحكومة نفت_وزارة نفت_مصادر نفى كاذب غير_صحيح مفبرك مزيف لا_صحة 不实 辟谣 谣言 否认 造谣 假的 假消息 デマ 誤報 フェイク 事実無根 ข่าวปลอม
retracting:
  words: >-
    denies denied_that denied_report* denied_rumo* deny_report* deny_rumo* denying refut* retract* correction debunk*
    contrary_to despite_report* despite_rumo* despite_earlier despite_what earlier_report* initial_report* erroneous*
    misidentif* misreport* mistaken* wrongly falsely as_reported as_previously as_rumo* dismiss* dispute_* disputes
    reports_are reports_were rumor_is rumors_are rumour_is rumours_are just_a_rumo* only_a_rumo* not_from t_from
    old_photo old_pic* old_video years_ago_not nothing_to_do no_connection not_connected not_related unrelated no_link
    not_linked niega_que niegan_que niega_haber negó_que descartan_que desmient* corrección rettifica smentisc* smentit*
    nega_que negam_que nega_ter nega_di nega_che correção dément* dementi*
    опроверг* спростува* yalanla* bantah* membantah ontken* dementuj* खंडन
  parts: >-
    تنفي ينفي نفى لا_صحة تکذیب 辟谣 否认 誤報
correcting:
  words: >-
    bs bullshit clarif* correction denied denies deny disinformation liar* lie lied lies lying misleading propaganda
    retract* wrong* mistak* erroneous* contrary_to refut* dismiss* misidentif* scam*
    mentira* corrección aclara* erróne* estafa* rettifica errata errato truff* sciacall* correção golpe
    niega_que niegan_que niega_haber nega_que negam_que nega_ter nega_di nega_che negano
    rectif* mensonge* arnaque* korrektur lüge* betrug* oplicht* düzeltme penipuan oszust* sprostowanie
    врут враньё мошенни* шахра* ошибочн* गलत ठगी
  parts: >-
    تصحيح احتيال 更正 澄清 诈骗 訂正 否定 詐欺 嘘
negating:
  words: >-
    cannot didnt doesnt dont isnt neither never no nobody none nope nor not nothing wasnt
    nunca ningún ningun* nadie non nessun* mai não nao nenhum* pas aucun* jamais nicht kein* niet geen değil yok tidak
    bukan nie не нет ні немає नहीं لا لم ليس hindi wala*
  parts: >-
    n_t_ 没有 并未 不是 并非 ません ではない ไม่
rumour:
  words: >-
    rumor* rumour* myth* voci diceri* rumeur* gerücht* gerucht* söylenti* iddia* isu kabar_burung plotk* слух* чутк*
    अफवाह* अफ़वाह* circulat* circula* circola* going_around doing_the_rounds viral
  parts: >-
    شائع اشاع إشاع 传言 网传 传闻 噂
hedge:
  words: >-
    alleged* apparently appear* believed claim* could likely may maybe might perhaps possibl* probably purported*
    reportedly seem* speculation suggest* supposedly suspected unclear unconfirmed unverified hearing heard
    supuest* presunt* al_parecer dicen sin_confirmar posible* pare sembra forse dicono supost* dizem parece
    aurait auraient paraît angeblich unbestätigt* soll sollen schijnt zou katanya diduga podobno rzekomo якобы говорят
    нібито кажуть कथित daw
  parts: >-
    أنباء يقال يزعم 据说 听说 据称 らしい とのこと
citing:
  words: according_to per report reported reporting reports source_says sources via según secondo segundo selon laut
saying:
  words: said say saying says tell tells told dice dijo afirma* diz disse dit sagt заяви*
confirming:
  words: announc* confirm* officially statement verified conferm* comunicado bestätig* подтвер*
authority:
  words: >-
    agency authorities chief commissioner government mayor minister ministry official officials police president
    prosecutor spokes* policía gobierno polizia governo polícia gouvernement polizei полици*
urgency:
  words: alert breaking developing just_in latest live update updated urgent* última_hora ultim_ora eilmeldung срочно
  parts: عاجل 速報 紧急
contrast:
  words: actually although but despite however instead though yet pero però porém mais aber
sourcing:
  words: >-
    any_confirmation citation confirmation credible evidence is_that is_this is_it it_true link proof prove really
    reliable source sure that_true this_true verify you_know anyone_confirm someone_confirm legit for_real
    es_cierto es_verdad es_real será_cierto fuente alguien_sabe è_vero e_vero fonte è_vera é_verdade procede
    est_vrai vraiment stimmt_das stimmt_es quelle klopt_het klopt_dit bron doğru_mu gerçek_mi kaynak benarkah beneran
    sumber czy_to prawda źródł* правда источник* джерел* सच totoo_ba
  parts: >-
    هل_صحيح هل_هذا مصدر 真的吗 求证 是真的 本当 ソース
asking:
  words: how what when where which who why
agreeing:
  words: agree agreed correct exactly indeed yeah yep yes
insult:
  words: ass damn disgusting dumb fuck fucking hell idiot idiots moron shame shit smh stupid wtf
joking:
  words: haha* joke lmao lol jaja* kkk* mdr
first_person:
  words: i im me my our us we
second_person:
  words: u you your
sharing:
  words: >-
    rt retweet* re_tweet repost* share spread* forward* pass_it pass_this copy_and_paste difund* difusión compart*
    diffond* diffund* condivid* fate_girare divulg* repass* partage* teilen weiterleit* deel paylaş* yayın yayalım sebar*
    udostępn* репост* распростран* пошир* शेयर
  parts: >-
    انشر شارك 转发 扩散 拡散
reward:
  words: >-
    for_every for_each every_rt per_rt each_rt every_retweet per_retweet each_retweet every_like per_like every_share
    per_share every_follow* per_follow* giveaway voucher* gift_card* bitcoin wallet dm_me click por_cada per_ogni
    a_cada pour_chaque für_jede* за_каждый
picture:
  words: >-
    photo* pic pics picture* image* video* footage clip foto* imagen* immagin* imagem vídeo* vidéo* bild* görüntü* zdjęci*
    фото* видео відео तस्वीर* वीडियो
  parts: >-
    صورة فيديو 照片 视频 写真 動画 画像
plot:
  words: >-
    cover_up coverup covering_up hiding conspir* staged inside_job on_purpose deliberate* sabot* censor* wake_up
    media_won t_tell_you the_truth secret secretly leaked ocult* complot* nascond* escond* cachent vertusch* скрыва*
  parts: >-
    مؤامرة 隐瞒 隠蔽
