"""Words that say nothing of a headline's subject: grammar, counting, and the formulas of headlines."""

INDONESIAN = """
    ada adakah adalah adanya agar akan akhirnya akibat amat anda antar antara apa apakah apalagi atas atau
    bagaimana bagi bahkan bahwa bakal banyak beberapa begini begitu belum benarkah berapa berbagai berikut
    bersama beserta biar bikin bila bisa boleh buat bukan cuma cukup dalam dan dapat dari daripada demi
    dengan dgn di dia diri dong dulu engga enggak gak gara guna hal hampir hanya harus hendak hingga ia ialah
    ingin ini inilah itu itulah jadi jangan jelang jika juga justru kah kalau kali kami kamu kan kapan karena
    ke kembali kemudian kenapa kepada ketika kini kita kok lagi lah lain lalu lebih lewat maka makin mana
    masih masing mau maupun melalui memang mengapa menjadi menuju menurut mereka merupakan meski meskipun
    mulai mungkin namun nanti nggak nih nya oleh pada paling para pasca per perlu pernah pula pun punya saat
    saja salah sama sambil sampai sang sangat saya se sebab sebagai sebagian sebanyak sebelum sebuah secara
    sedang segera segini sehingga sejak sejumlah sekaligus sekarang sekitar selain selalu selama seluruh
    semakin sementara sempat semua sendiri seorang seperti sering serta sesuai setelah setiap si siapa sih
    sini soal suatu sudah supaya tak tanpa tapi telah tentang terhadap terkait terlalu termasuk
    ternyata tersebut terus tetap tetapi tiap tidak tuh untuk usai utk wajib ya yaitu yakni yang yg yuk

    satu dua tiga empat lima enam tujuh delapan sembilan sepuluh belas puluh ratus ribu juta miliar triliun
    belasan puluhan ratusan ribuan jutaan persen rp hari pekan tahun
    januari februari maret april mei juni juli agustus september oktober november desember
    senin selasa rabu kamis jumat sabtu minggu

    beri berita bilang cek daftar deretan foto halaman imbau kata katanya ketahui lengkap minta sebut
    sederet simak tegaskan terbaru terkini ujar ungkap update video
"""

ENGLISH = """
    about above across after again against all also am amid among an and another any are aren around as at be
    because been before being below between both but by can cannot could couldn did didn do does doesn doing
    don down during each even ever every few for from further get gets getting got had has hasn have haven
    having he her here hers him his how if in into is isn it its just let ll many may me might more most much
    must my near no nor not now of off on once only onto or other our out over own re same shall she should
    since so some still such than that the their them then there these they this those through till to too
    under until up upon ve very via vs was wasn we were what when where whether which while whom whose why
    will with within without won would yet you your

    one two three four five six seven eight nine ten hundred thousand million billion lakh crore
    january february march june july august october december today
    monday tuesday wednesday thursday friday saturday sunday

    amp com http https latest news rt said say says www
"""

# For comments from the Philippines, which mix it with English.
TAGALOG = """
    ako akong ang ano ay ba bakit dahil daw din dito eh haha hahaha hahahaha hindi ito kasi kayo ko
    kung lang mga mo na naman namin nang natin ng nga ngayon ngayong ni nila nito niya nung nyo pa pag pero
    po rin sa sana sila siya tayo wala yan yun yung
"""

# "who" and "us" are left out for the WHO and the US.
STOP_WORDS = frozenset((INDONESIAN + ENGLISH + TAGALOG).split())
# These may begin a phrase, which without them would say the opposite.
NEGATIONS = frozenset({"belum", "bukan", "jangan", "tak", "tanpa", "tidak", "no", "not", "without"})
