# Classes of words, without accents. The tagger learns what a class means from English, and the other languages share it.
# After one of these, a name is usually a place.
at: in at near across outside around throughout en em no na nel nella nei vicino cerca perto pres dans bei sa в на у σε στο στη στην في
to: to into towards from hacia desde hasta verso ad para pra vers nach aus naar ke dari из до من إلى
# `of`, `a` and `the` may also stand inside a name.
of: of de del di della dell da do dos das du des am upon sur sul an
a: a al au
the: the el la le los las les il l d o der die
and: and y e et und or
# These end the name of a street, or of a building or an open space: "Mill Lane".
street: street st road rd avenue ave lane ln boulevard blvd highway hwy drive parkway freeway expressway motorway turnpike square sq bridge tunnel
landmark: >
  airport station hospital school elementary university college library church mosque synagogue cathedral duomo temple hotel mall
  market stadium arena theatre theater museum plaza park center centre hall tower towers dam harbour harbor quay pier wharf
  river creek lake canal reservoir
# These begin one: "Via Roma".
opens: >
  via viale piazza corso ponte calle avenida av carretera autopista puente paseo estacion stazione ospedale rua praca rodovia
  rue quai gare jalan jl улица вулиця
# These are followed by a road's number: "Highway 63".
route: highway hwy route interstate i
# These end the name of a county or the like.
county: county counties co parish district districts province provinces region state city town village township island islands beach valley
side: north south east west northern southern eastern western central northeast northwest southeast southwest downtown
storm: hurricane cyclone typhoon storm tropical superstorm huracan tifon
crisis: >
  earthquake quake flood floods flooding wildfire wildfires fire fires tornado blast explosion shooting attack bombing bombings
  crash landslide relief terremoto sismo seisme erdbeben gempa incendio inundaciones alluvione
title: mr mrs ms dr gov governor sen senator rep president mayor minister pm chief pope officer
# Never a part of a street's name.
other: >
  on by for with off over under is are was were be has have had not this that these those my our your their his her its as but if
  after before along down up past onto between behind avoid rt breaking update new old every any some all one live watch video
  monday tuesday wednesday thursday friday saturday sunday
