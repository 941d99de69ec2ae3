"""Ordinary Indonesian words that tell how to read a name next to them. All are folded."""

from apps.geo.spelling import folded

# Before a name that a regency and a city share, these tell which is meant.
REGENCY = folded("kabupaten bupati wabup pemkab cabup cawabup pilbup")
CITY = folded("kota walikota walkot wawali wawalkot pemkot pemko cawalkot pilwalkot pilwali polrestabes")
DISTRICTS = folded("kecamatan camat distrik kapanewon kemantren")
VILLAGES = folded("desa kelurahan nagari gampong pekon kalurahan")

PROVINCE = folded("provinsi gubernur wagub pemprov pilgub kejati polda kapolda wakapolda mapolda")
# Police and army commands, whose names are those of no area: Metro Jaya, Cenderawasih.
COMMANDS = folded("polda kapolda wakapolda mapolda kodam pangdam kapendam")

# What follows one of these is a place, even if it is also a word.
_OFFICES = """
    dprd dinkes kadinkes disdik dishub dinsos bpbd kejari sekda kodim
    polres kapolres polresta kapolresta mapolres polsek kapolsek mapolsek
"""
OFFICES = folded(_OFFICES) | PROVINCE | REGENCY | (CITY - {"kota"}) | DISTRICTS
# What follows one of these is often a place.
POINTERS = folded("di ke warga asal kawasan wilayah guncang landa terjang rendam banjir gempa pilkada")
BEFORE_VILLAGE = POINTERS | VILLAGES | folded("lurah kades kampung puskesmas longsor")

# An organisation that starts with one of these is where the place in its name is.
LOCAL_BODIES = OFFICES | folded("""
    pemda rumahsakit rumah rsia rsj rskd rsko rsi puskesmas klinik labkesda bbpk sppg dapur lapas rutan
    sd sdn sdit mi min smp smpn mts mtsn sma sman smk smkn man slb tk paud sekolah madrasah ponpes pesantren
    pondok universitas um unmuh uin iain stain institut politeknik poltekkes stikes kampus isi upn bem fk
    pn ptun pengadilan kejaksaan imigrasi kanwil kantor dinas sudin satpol damkar bksda bbksda bnnp bnnk
    bbpom kpu kpud bawaslu mui pmi idi pwnu pcnu dpd dpw dpc kadin apindo phri koni lbh walhi kodam korem
    lanud lanal pdam perumda pd trans mrt lrt keraton kesultanan dewan balai basarnas sar daop bandara rsij
""")

# A span may be some of these and then the name of the area, district or village that it is in.
VILLAGE_SIZED = VILLAGES | folded("kampung puskesmas sd sdn negeri")
# These are part of the name that follows them.
SITES = folded("""
    bandara bendungan danau jembatan lapas pantai pasar pelabuhan pulau rutan stadion stasiun terminal
    tol waduk
""")
_OTHER_GENERIC = """
    kota dusun dermaga alun kepulauan teluk situ jalan flyover underpass simpang gerbang pintu gt exit rest
    area raya kawasan industri jalur tanjakan perairan pesisir pltu plta pltp tpa tpst tpu rusun rusunawa
    kelas klas i ii iia iib kek wisata plbn spbu kolong
"""
GENERIC = VILLAGE_SIZED | SITES | LOCAL_BODIES | folded(_OTHER_GENERIC)
# Or one of these after it.
QUARTERS = folded("utara selatan timur barat tengah pusat raya kota km i ii iii")
# These are named after anything.
STREETS = folded("jalan gang")
# Areas' names that are common as words even after "di", or at the end of a name such as "Telaga Batu".
COMMON_WORDS = folded("""
    batang batu batubara bima buru kudus landak loteng malaka mataram meranti metro padang palu puncak
""")

# The place after one of these is part of the name of a club, a firm, a train, a dish or a people.
BRANDS = folded("""
    persib persija persebaya persis persik persita persipura persiraja persela persiba persikabo persijap
    persikota persiku persipa persewar persekat persikab persegres perseden perseru persibo persipal
    ps psis psm pss psms psim psps psbs pscs psds arema maung rans
    bank bpd pupuk semen tribun radar harian ka kri kmp bus suku sate soto nasi pempek gudeg
""")
CLUB_ENDINGS = folded("fc united")
SPORT = folded("""
    vs lawan kontra laga liga piala proliga ibl klasemen gol skor pelatih pemain klub tim kalahkan tekuk juara
""")
