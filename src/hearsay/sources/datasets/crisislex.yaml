crises: [2012_Colorado_wildfires, 2012_Costa_Rica_earthquake, 2012_Guatemala_earthquake, 2012_Italy_earthquakes,
  2012_Philipinnes_floods, 2012_Typhoon_Pablo, 2012_Venezuela_refinery, 2013_Brazil_nightclub_fire,
  2013_Lac_Megantic_train_crash, 2013_Russia_meteor, 2013_Spain_train_crash, 2013_Typhoon_Yolanda,
  2013_West_Texas_explosion]
# Each of CrisisLex's columns of labels, the column of posts that it gives, and what its words become.
labels:
  label: [informativeness, {off-topic: unrelated}]  # on-topic does not say which of the other two
  informativeness:
    - informativeness
    - {Related and informative: informative, Related - but not informative: related, Not related: unrelated}
  informationtype:
    - kind
    - Affected individuals: affected_people
      Infrastructure and utilities: infrastructure
      Caution and advice: advice
      Donations and volunteering: donations
      Sympathy and support: sympathy
      Other Useful Information: other
