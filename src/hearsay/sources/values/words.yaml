# The words of cells, in lower case.
"true": true yes y t 1 1.0 wahr vrai verdadero verdadeiro vero waar sant prawda doğru истина ja oui sí si sì sim да
"false": false no n f 0 0.0 falsch faux falso onwaar falskt fałsz yanlış ложь nein nee non não нет

# A time with any other word than these, after its weekday, is rejected and never guessed.
am: am vorm morgens vormittags öö ص πμ 오전 上午 早上 清晨 凌晨 午前 mañana manhã madrugada
pm: pm nachm mittags nachmittags abends ös م μμ 오후 下午 中午 傍晚 晚上 午後 tarde noche noite
fillers: t st nd rd th at of mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday um uhr
  à às las la da de del alle ore om kl klo o r h hs er feira pukul น г р в о 年 月 日 년 월 일
# As the Unicode CLDR has them for Arabic, Danish, Dutch, English, French, German, Greek, Indonesian, Italian, Norwegian,
# Polish, Portuguese, Romanian, Russian, Spanish, Swedish, Turkish and Ukrainian.
months:
  1: jan january ene enero janeiro janv janvier januar jänner gen gennaio januari sty styczeń stycznia styczen
    styczniu янв январь января січ січень січня oca ocak djan djanuari يناير ιαν ιανουάριος ιανουαρίου ian ianuarie
  2: feb february febrero fev fevereiro févr février fév februar feber febbraio februari lut lutego luty lutym февр
    февраль февраля фев лют лютий лютого şub şubat peb pebruari فبراير φεβ φεβρουάριος φεβρουαρίου februarie febr
  3: mar march marzo março mars mär märz mrz maart mrt marts marca marzec marcu мар март марта бер березень березня
    берез mart maret مارس μάρ μάρτιος μαρ μαρτίου martie
  4: apr april abr abril avr avril aprile kwi kwiecień kwietnia kwiecien kwietniu kwie апр апрель апреля квіт квітень
    квітня кві nis nisan أبريل απρ απρίλιος απριλίου aprilie
  5: may mayo mai maio mag maggio mei maj maja maju май мая трав травень травня тра mayıs مايو μάι μάιος μαΐ μαΐου
  6: jun june junio junho juin juni giu giugno cze czerwca czerwiec czerwcu июн июнь июня черв червень червня чер haz
    haziran djuni يونيو يونيه يونية ιουν ιουνίου ιούν ιούνιος iun iunie
  7: jul july julio julho juil juillet juli lug luglio lip lipca lipiec lipcu июл июль июля лип липень липня tem
    temmuz djuli يوليو يوليه يولية ιουλ ιουλίου ιούλ ιούλιος iul iulie
  8: aug august ago agosto août aoû augustus augusti sie sierpień sierpnia sierpien sierpniu авг август августа серп
    серпень серпня сер ağu ağustos agu agustus agt أغسطس αυγ αυγούστου αύγ αύγουστος
  9: sep september sept septiembre setiembre set setembro septembro septembre settembre wrz wrzesień września wrzesien
    wrzesnia wrześniu wrzesniu сент сентябрь сентября сен вер вересень вересня верес eyl eylül سبتمبر σεπ σεπτέμβριος
    σεπτεμβρίου septembrie
  10: oct october octubre out outubro octobre okt oktober ott ottobre paź październik października pazdziernik
    pazdziernika październiku pazdzierniku paz окт октябрь октября жовт жовтень жовтня жов eki ekim أكتوبر οκτ
    οκτωβρίου οκτώβριος octombrie
  11: nov november noviembre novembro novembre lis listopad listopada listopadzie нояб ноябрь ноября ноя лист листопад
    листопада листоп лис kas kasım nop nopember نوفمبر νοέ νοέμβριος νοε νοεμβρίου noiembrie noiem
  12: dec december dic diciembre dez dezembro déc décembre dezember dicembre des desember gru grudnia grudzień
    grudzien grudniu дек декабрь декабря груд грудень грудня гру ara aralık ديسمبر δεκ δεκέμβριος δεκεμβρίου decembrie

# What WhatsApp on Android leaves of a deleted message.
deleted: [This message was deleted, You deleted this message, Diese Nachricht wurde gelöscht,
  Du hast diese Nachricht gelöscht, Se eliminó este mensaje, Eliminaste este mensaje, Mensagem apagada,
  Esta mensagem foi apagada, Ce message a été supprimé, Vous avez supprimé ce message,
  Questo messaggio è stato eliminato, Pesan ini dihapus, Bu mesaj silindi, Данное сообщение удалено, تم حذف هذه الرسالة]
