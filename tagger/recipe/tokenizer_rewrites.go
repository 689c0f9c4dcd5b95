package main

import "slices"

// rewrites has, by language, what its treebank shows too seldom for the tokenizer to learn.
var rewrites = map[string][]rewrite{
	"de": slices.Concat(spacedRewrites, abbreviations(
		`Dr. Prof. Prof._Dr. Dr._med. Dipl.-Ing. Hr. Fr. Frl. St. Hl. hl. Fa. Fam. geb. Ing. Mag.`,
		`z._B. z.B. d._h. u._a. v._a. z._T. u._U. i._d._R. o._g. s._o. z._Zt. bzw. bspw. vgl. ggf. evtl. inkl. exkl. zzgl. sog. ehem. insb.
		bzgl. gem. lt. dt. engl. lat. franz. kath. ev. allg. einschl. entspr. urspr. eigtl. gegr. u. Mio. Mrd. Tsd.`,
		`Nr. Abs. Art. Bd. Kap. Abb. Tab. S. Tel. Az. Str. Hauptstr. Bahnhofstr. Schulstr. Gartenstr. Kirchstr. Lindenstr. Schillerstr. Bergstr. Waldstr. ca. rd. max. min. mind. Jan. Feb. Aug. Sept. Okt. Nov. Dez. Ziff. Aufl.`,
		`usw. etc. v._Chr. n._Chr. u._v._m. e._V. Jh.`,
	), []rewrite{
		{"NOUN", "% @", germanOrdinals, 7},
		{"NOUN", "^% @", germanOrdinals, 5},
		{"PROPN", "% 1. FC @", "der des dem den", 2},
		{"NUM", "#. %", germanMonths, 4},
		{"NUM", "##. %", germanMonths, 4},
		{"VERB", "^am=an+dem ##. % @", germanMonths, 4},
		{"NUM", "##. % 19##", germanMonths, 3},
		{"NUM", "% Mai", "#._und_#. #._bis_##. #./##.", 6},
		{"PROPN", "@ % von Bayern", "I. II. III. IV. VI. XIV.", 3},
		{"NUM", "%", "##.##. #.#.", 5},
		{"", "@ %|.", "um_## auf_## mit_#:# Seite_## Platz_# bei_## von_## ist_## 19## 20## Nummer_#", 8},
		{"ADV", "@ %|.$", "# ##", 50},
		{"ADP", "@ %|.$", "# ##", 30},
		{"", "%", "„|@|!|“ „|@|?|“ „|@|.|“ »|@|!|« »|@|.|« »|@|?|«", 8},
		{"", "%", "„_@_!_“ »_@_._«", 20},
		{"", "% fragte Anna|.", "„|@|?|“ »|@|?|«|, „|@|!|“|,", 8},
		{"NOUN", "^% @", "im=in+dem am=an+dem zum=zu+dem zur=zu+der vom=von+dem beim=bei+dem ins=in+das ans=an+das", 4},
	}),
	"fr": slices.Concat(spacedRewrites, guillemets("dit le guide"), abbreviations(
		`M. MM. Mme. Mlle. Dr. Pr. Me. Mgr. St. Ste. av. bd. boul. prof.`,
		`cf. p._ex. ex. c.-à-d. env. resp. éd. dir. trad. coll. hab. dép. apr. anc. réf.`,
		`p. pp. art. vol. chap. fig. tél. env. al. t. no. janv. févr. avr. juil. sept. oct. nov. déc. max. min.`,
		`etc. av._J.-C. apr._J.-C. ibid.`,
	), []rewrite{
		{"", "« @ % »", ". ! ? ...", 30},
		{"", "Il dit : « @% »", "|. _! _?", 20},
		{"", "« @ % » demanda|-t-il|.", "! ?", 15},
		{"VERB", "@|%", frenchClitics, 5},
		{"VERB", "^@|%", frenchClitics, 4},
		{"NOUN", "%", "rendez-vous Rendez-vous", 4},
		{"NOUN", "^% @", "au=à+le aux=à+les du=de+le", 15},
	}),
	"es": slices.Concat(spacedRewrites, guillemets("dijo el guía"), abbreviations(
		`Sr. Sra. Srta. Sres. Dr. Dra. D. Dña. Prof. Lic. Ing. Arq. Gral. Excmo. Ilmo. Mons. St. Sto. Sta. Av. Avda. Pza. Ctra. Cía. Fdo.`,
		`p._ej. ej. Ud. Uds. Vd. aprox. cf. dpto. Dpto. ed. izq. dcha. EE.UU. S.L. prov. admón. atte.`,
		`pág. págs. p. pp. núm. art. cap. vol. tel. Tel. tfno. fig. aprox. máx. mín. apdo. ene. feb. sept. oct. nov. dic.`,
		`etc. etc. EE._UU. a._C. d._C. S._A.`,
	), []rewrite{
		{"", "%", "¿|@|? ¡|@|! —|¿|@|?_—|preguntó_Ana|. —|¡|@|!_—|dijo|.", 10},
	}),
	"pt": slices.Concat(spacedRewrites, guillemets("disse o guia"), abbreviations(
		`Sr. Sra. Srta. Srs. Dr. Dra. D. Prof. Profa. Eng. Arq. Exmo. Exma. Gen. Cel. Dep. Sen. Pe. Sto. Sta. Av. R. Trav. Al. Pç.`,
		`p._ex. ex. V._Exa. aprox. cf. ed. org. séc. dept. obs.`,
		`pág. págs. p. pp. n. núm. art. cap. vol. tel. fig. aprox. máx. apto. jan. fev. abr. set. out. nov.`,
		`etc. a._C. d._C. Ltda. Lda. S.A. Cia.`,
	), []rewrite{
		{"VERB", "% @", "nos nos nos não_nos que_nos", 30},
		{"AUX", "nos @", "", 20},
		{"VERB", "nos %", "encontramos vemos sentimos conhecemos reunimos tornamos preparamos lembramos", 2},
		{"VERB", "%", "dar-se-á=dará+se dir-lhe-ei=direi+lhe ver-nos-emos=veremos+nos amá-lo-ia=amaria+lo pôr-me-ão=porão+me ser-te-iam=seriam+te", 3},
	}),
	"it": slices.Concat(spacedRewrites, guillemets("disse la guida"), abbreviations(
		`Sig. sig. Sig.ra Sigg. Dott. dott. Dott.ssa Dr. Prof. prof. Prof.ssa Avv. avv. Ing. Arch. Geom. Rag. On. on. Sen. Mons. Gen. Egr. Gent. Spett. S. SS.`,
		`ad_es. p._es. cfr. ca. cit. ed. trad. sec. prov. c.d. sez. all.`,
		`pag. pagg. p. pp. n. nr. art. artt. cap. vol. tel. Tel. fig. tab. ca. co. D.Lgs. genn. febbr. sett. ott. dic.`,
		`ecc. etc. a.C. d.C. a._C. S.p.A. S.r.l.`,
	), []rewrite{
		{"NOUN", "^% @", italianContractions, 3},
		{"NOUN", "% @", italianContractions, 2},
	}),
	"nl": slices.Concat(spacedRewrites, abbreviations(
		`dhr. Dhr. mevr. Mevr. mw. dr. Dr. drs. prof. Prof. mr. ir. ing. ds. mgr. St. jhr. fam. Burg. t.a.v.`,
		`bijv. bv. o.a. o.m. d.w.z. m.b.t. i.v.m. i.p.v. t.o.v. m.a.w. n.a.v. a.u.b. incl. excl. resp. evt. zgn. vgl. ong. afd. mln. mld.`,
		`nr. blz. p. pag. art. tel. Tel. ca. fig. max. min. d.d. hfst. jan. feb. aug. sept. okt. nov. dec.`,
		`enz. etc. e.d. v._Chr. n._Chr. B.V. N.V. jl.`,
	), []rewrite{
		{"", "%", "“|@|!|” “|@|?|” ‘|@|.|’ „|@|.|” “|@|?|”_vroeg_Anna|.", 8},
	}),
	"ru": slices.Concat(spacedRewrites, guillemets("— сказал он"), abbreviations(
		`в_г. из_г. ул. пр. просп. пер. пл. наб. им. пос. в_с. дер. р. оз. о. св. проф. акад. доц. тов. ген. ст. м. обл.`,
		`т._е. т.е. т._к. т._н. в_т._ч. напр. см. ср. англ. лат. нем. фр. греч. тыс. млн. млрд. зам. зав. и._о. букв.`,
		`д. кв. корп. стр. с. рис. табл. гл. ст. п. ч. т. тел. ок. род. ум. янв. февр. авг. сент. окт. дек.`,
		`и_т._д. и_т._п. и_др. и_пр. н._э. ###_руб. ##_коп. ##_чел. 19##_гг.`,
	), []rewrite{
		{"PROPN", "% @", "А._С. Л._Н. В.|И. М.", 5},
	}),
	"zh": slices.Concat(unspacedRewrites, []rewrite{
		{"", "%", "“|@|！|” “|@|？|” 「|@|。|」 「|@|？|」", 10},
		{"", "他|说|：|%", "“|@|！|” “|@|？|” “|@|。|” 「|@|！|」", 20},
		{"", "%|@|。", "一|、 二|、 三|、 #|、", 4},
		// Two common words that spell a rarer one, and that one.
		{"VERB", "在|%|将|@", "会议|中 报告|中 过程|中 选举|中 活动|中 大会|上 市场|上 仪式|上", 3},
		{"VERB", "%|@", "这样|才|能 之后|才|能 只有|他|才|能", 3},
		{"PROPN", "%|@", "陆军|中将 空军|中将 海军|上将", 3},
	}),
	"ja": slices.Concat(unspacedRewrites, []rewrite{
		{"", "@|%", "か|？ ね|！ の|？ ！？ ．", 15},
		{"", "「|@|%|」|と|言っ|た|。", "？ ！ 。", 10},
		{"", "「|@|%|」", "？ ！ 。", 10},
	}),
}

const (
	germanMonths   = `Januar Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert`
	germanOrdinals = `am=an+dem_#. am=an+dem_##. im=in+dem_#. im=in+dem_##. zum=zu+dem_##. zur=zu+der_#. vom=von+dem_#. beim=bei+dem_#.
		der_#. des_##. dem_#. den_##. die_#. das_#. sein_#. seine_#. seinen_##. seinem_##. ihren_##. ihrem_##. jeden_#. zum=zu+dem_###.`
	frenchClitics       = `-je -tu -il -elle -on -nous -vous -ils -elles -t-il -t-elle -t-on -ce -moi -toi -lui -leur -le -la -les -en -y -le|-moi -la|-lui -nous|-en`
	italianContractions = `al=a+il allo=a+lo alla=a+la ai=a+i agli=a+gli alle=a+le del=di+il dello=di+lo della=di+la dei=di+i degli=di+gli delle=di+le
		dal=da+il dallo=da+lo dalla=da+la dai=da+i dagli=da+gli dalle=da+le nel=in+il nello=in+lo nella=in+la nei=in+i negli=in+gli nelle=in+le
		sul=su+il sullo=su+lo sulla=su+la sui=su+i sugli=su+gli sulle=su+le col=con+il coi=con+i`
)

var spacedRewrites = []rewrite{
	{"", "% @|.", "•_#. •_#. •_##. -_#. *_#. –_#. #. #. #. ##. ##.", 40},
	{"", "% @|.", "#.#. #.#.#. a. b. c. II. IV. #|) (|#|) a|)", 6},
	{"", "@ %|.", "19## 20## # ## ###", 20},
	{"NUM", "^@", "", 120},
	{"VERB", "^@ %|.$", "# ##", 20},
	{"", "@|%", "？ ！", 4},
	{"NUM", "%", "＃＃．＃ ＃，＃＃＃", 4},
}

var unspacedRewrites = []rewrite{
	{"", "@|%", "？ ！ ? !", 40},
	{"", "%|@|。", "＃． ＃＃． #. （|＃|） ・|＃．", 8},
	{"", "% @|。", "#. •_#. -_#. ＃．", 8},
	{"NUM", "%", "＃ ＃＃ ＃＃＃＃ ＃．＃ ＃＃．＃ ＃．＃＃ ＃＃＃．＃＃ ＃，＃＃＃ ＃＃，＃＃＃ ＃，＃＃＃，＃＃＃ ＃＃：＃＃", 10},
}

// abbreviations puts titles before names, others before any noun or before
// numbers, and those that may end a sentence both within one and at its end.
func abbreviations(titles, general, beforeNumbers, final string) []rewrite {
	return []rewrite{
		{"PROPN", "% @", titles, 12},
		{"PROPN", "^% @", titles, 1},
		{"PROPN", "% @", general, 10},
		{"NOUN", "% @", general, 2},
		{"NOUN", "% #", beforeNumbers, 4},
		{"NOUN", "% ##", beforeNumbers, 3},
		{"NOUN", "@ %", final, 6},
		{"VERB", "% @", final, 10},
		{"", "@ %", final, 30},
	}
}

// guillemets closes quotations, with and without spaces, and with and without words on who spoke.
func guillemets(said string) []rewrite {
	return []rewrite{
		{"", "%", "«|@|!|» «|@|?|» «|@|.|» «|@|»|. “|@|!|” “|@|.|”", 6},
		{"", "%", "«_@_!_» «_@_?_» «_@|._»", 20},
		{"", "% " + said + "|.", "«|@|!|» «|@|?|» —_@|! —_@|?", 8},
	}
}
