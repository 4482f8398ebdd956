# Invented posts. In each language: casualties, damage, advice, an appeal, sympathy, then chatter.
English:
  - Four people killed and 19 injured after a roof fell in at Kelmarra market, police say
  - The Ossary bridge has collapsed and the coast road is closed in both directions
  - Flood warning for the lower town, residents told to evacuate to higher ground
  - Volunteers needed at the sports hall, donate blankets and water
  - My thoughts and prayers are with everyone tonight, so sad
  - lol I slept through the whole thing
  - what is everyone having for dinner
Italian:
  - Quattro morti e 19 feriti al mercato di Kelmarra, lo conferma la polizia
  - Crollato il ponte di Ossary, strada costiera chiusa nei due sensi
  - Allerta alluvione nella città bassa, evitare i sottopassi
  - Servono volontari al palazzetto, donazioni di coperte e acqua
  - Una preghiera e un abbraccio a tutti voi, forza
  - ahahah io dormivo e non mi sono accorto di niente
  - stasera pizza con gli amici
Russian:
  - Четыре человека погибли и 19 ранены на рынке в Кельмарре, сообщает полиция
  - Мост в Оссари обрушился, прибрежная дорога перекрыта
  - Предупреждение о наводнении, жителям нижнего города нужно эвакуироваться
  - Нужны волонтёры в спортзале, принимаем пожертвования и одеяла
  - Соболезную всем, молимся за вас, держитесь
  - ахаха а я всё проспал
  - что сегодня на ужин у всех
Spanish:
  - Cuatro muertos y 19 heridos en el mercado de Kelmarra, según la policía
  - Se derrumbó el puente de Ossary y la carretera costera está cerrada
  - Alerta de inundación en la zona baja, evite los pasos subterráneos
  - Se necesitan voluntarios y donaciones de mantas en el polideportivo
  - Mis oraciones con todos ustedes, mucha fuerza
  - jajaja yo estaba dormido y ni me enteré
  - qué van a cenar hoy
Arabic:
  - مقتل أربعة أشخاص وإصابة 19 في سوق كلمارا بحسب الشرطة
  - انهيار جسر أوساري وإغلاق الطريق الساحلي في الاتجاهين
  - تحذير من فيضانات في البلدة وعلى السكان الإخلاء فورا
  - نحتاج متطوعين في الصالة الرياضية وتبرعات بالبطانيات والماء
  - اللهم احفظهم جميعا قلوبنا معكم
  - هههههه كنت نايم وما حسيت بشي
  - وش عشاكم اليوم يا جماعة
Hindi:
  - केलमारा बाज़ार में छत गिरने से चार लोगों की मौत, 19 घायल, पुलिस ने बताया
  - ओसारी पुल ढह गया, तटीय सड़क दोनों ओर से बंद
  - निचले शहर में बाढ़ की चेतावनी, लोग घर खाली करें
  - खेल भवन में स्वयंसेवकों की ज़रूरत, कंबल और पानी दान करें
  - सबके लिए प्रार्थना, भगवान रक्षा करे
  - हाहाहा मैं तो सोता ही रह गया यार
  - आज खाने में क्या बना है
Chinese:
  - 警方称凯尔马拉市场屋顶掉落，造成4人死亡、19人受伤
  - 奥萨里大桥坍塌，沿海公路双向封闭
  - 下城区发布洪水预警，居民请立即撤离
  - 体育馆急需志愿者，欢迎捐赠毛毯和饮用水
  - 为大家祈祷，愿所有人平安
  - 哈哈哈我睡着了什么都不知道
  - 今天晚饭吃什么好呢
Japanese:
  - ケルマラ市場で屋根が落ち、4人が死亡、19人が負傷したと警察が発表
  - オサリー橋が崩落、海岸道路は上下線とも通行止め
  - 低地に洪水警報、住民は直ちに高台へ避難してください
  - 体育館でボランティア募集中、毛布と水の寄付をお願いします
  - 皆さんが無事でありますように、心からお祈りします
  - 寝てて全然気づかなかった笑
  - 今日の晩ごはん何にしよう
Thai:
  - ตำรวจเผยหลังคาตลาดเคลมาราร่วง มีผู้เสียชีวิต 4 ราย บาดเจ็บ 19 ราย
  - สะพานออสซารีถล่ม ถนนเลียบชายฝั่งปิดการจราจรทั้งสองฝั่ง
  - เตือนน้ำท่วมพื้นที่ลุ่ม ประชาชนควรอพยพขึ้นที่สูงทันที
  - ต้องการอาสาสมัครที่โรงยิม รับบริจาคผ้าห่มและน้ำดื่ม
  - ขอให้ทุกคนปลอดภัย เป็นกำลังใจให้นะ
  - ผมหลับยาวเลยไม่รู้เรื่อง 5555
  - เย็นนี้กินอะไรกันดี
