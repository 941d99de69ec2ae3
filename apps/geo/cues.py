"""Ordinary Indonesian words that tell how to read a name next to them. All are folded."""

from apps.geo.spelling import folded

# Before a name that a regency and a city share, these tell which is meant.
REGENCY = folded("kabupaten bupati wabup pemkab cabup cawabup pilbup")
CITY = folded("kota walikota walkot wawali wawalkot pemkot pemko cawalkot pilwalkot pilwali polrestabes")

# What follows one of these is a place, even if it is also a word.
OFFICES = (
    REGENCY
    | (CITY - {"kota"})
    | folded("""
        provinsi gubernur wagub pemprov pemda dprd dinkes kadinkes disdik dishub dinsos bpbd kejari kejati
        polda kapolda polres kapolres polresta kapolresta mapolres polsek kapolsek mapolsek kodim pilkada
        pilgub sekda kecamatan camat distrik puskesmas lapas rutan
    """)
)
# What follows one of these is often a place.
POINTERS = folded("di ke dari warga asal kawasan wilayah guncang landa terjang rendam banjir gempa")

# A span may be one of these and then the name of the area, district or village that it is in.
SETTLEMENTS = folded("""
    provinsi kabupaten kota kecamatan distrik kelurahan desa kampung dusun nagari gampong pekon kalurahan
""")
FACILITIES = folded("""
    pasar stasiun terminal pelabuhan dermaga bandara lanud lapas rutan alun pantai pulau kepulauan teluk
    waduk bendungan danau situ jembatan flyover underpass simpang tol gerbang pintu gt exit rest area raya
    kawasan industri jalur tanjakan perairan pesisir rumahsakit puskesmas pltu plta pltp tpa tpst tpu
    rusun rusunawa polsek polres kelas klas i ii iia iib blok kek wisata plbn spbu
""")
# These are named after anything, so "Jalan Surabaya" and "Sungai Kapuas" say nothing of where they are.
NAMESAKES = folded("jalan gang sungai kali selat laut")
# Or one of these after it.
QUARTERS = folded("utara selatan timur barat tengah pusat raya kota")

# An organisation that starts with one of these is where the place in its name is.
LOCAL_BODIES = OFFICES | folded("""
    rumahsakit rumah rsia rsj rskd rsko klinik labkesda sppg dapur
    sd sdn sdit mi min smp smpn mts mtsn sma sman smk smkn man slb tk paud sekolah madrasah ponpes pesantren
    pondok universitas uin iain stain institut politeknik poltekkes stikes kampus isi upn bem fk fisip
    pn pt ptun pengadilan kejaksaan imigrasi kanwil kantor dinas sudin satpol damkar bpbd bksda bbksda bnnp
    bnnk bbpom kpu kpud bawaslu mui pmi idi pwnu pcnu dpd dpw dpc kadin apindo phri koni lbh walhi kodam korem
    lanud lanal pdam perumda pd trans mrt lrt keraton kesultanan dewan balai basarnas sar daop
""") - {"pt"}

# The place after one of these is part of a club's, a firm's or a dish's name.
BRANDS = folded("""
    persib persija persebaya persis persik persita persipura persiraja persela persiba persikabo persijap
    persikota persiku persipa persewar persekat psis psm pss psms psim psps psbs pscs psds arema barito
    bank bpd suku sate soto nasi pempek gudeg
""") - {"barito"}
CLUB_ENDINGS = folded("fc united")
