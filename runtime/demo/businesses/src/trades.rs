//! The trades that a business, its suppliers and its customers follow, and what each one sells.

use crate::words::Phrase;

#[derive(Clone, Copy)]
pub(crate) enum TaxClass {
    Standard,
    Food,
    Service,
}

use TaxClass::{Food, Service, Standard};

pub(crate) struct Item {
    pub(crate) name: Phrase,
    /// The usual net price, in whole units of the currency.
    pub(crate) price: i64,
    pub(crate) largest_quantity: i64,
    pub(crate) class: TaxClass,
}

pub(crate) struct Trade {
    pub(crate) name: Phrase,
    pub(crate) items: &'static [Item],
}

/// A trade whose books are generated.
pub(crate) struct OwnTrade {
    pub(crate) trade: Trade,
    pub(crate) main_supplier: &'static Trade,
    /// Whether it also sells over a counter, and pays its takings into the bank.
    pub(crate) has_counter: bool,
}

const fn item(name: Phrase, price: i64, largest_quantity: i64, class: TaxClass) -> Item {
    Item { name, price, largest_quantity, class }
}

const DELIVERY: Item =
    item(["Delivery", "Anlieferung", "Frais de livraison", "Portes"], 18, 1, Standard);
const LABOUR: Item = item(
    ["Labour, hours", "Arbeitszeit, Std.", "Main-d'œuvre, heures", "Mano de obra, horas"],
    58,
    16,
    Service,
);
const CALL_OUT: Item =
    item(["Call-out charge", "Anfahrtspauschale", "Déplacement", "Desplazamiento"], 45, 1, Service);
const BRAKES: Item = item(
    ["Brake pads, set", "Bremsbeläge, Satz", "Plaquettes de frein", "Pastillas de freno"],
    48,
    6,
    Standard,
);
const OIL: Item = item(
    ["Engine oil 5W-30, 5 l", "Motoröl 5W-30, 5 l", "Huile moteur 5W-30, 5 l", "Aceite 5W-30, 5 l"],
    39,
    8,
    Standard,
);
const PIPE: Item = item(
    ["Copper pipe 15 mm", "Kupferrohr 15 mm", "Tube cuivre 15 mm", "Tubo de cobre 15 mm"],
    12,
    30,
    Standard,
);
const VALVE: Item = item(
    ["Thermostatic valve", "Thermostatventil", "Robinet thermostatique", "Válvula termostática"],
    34,
    9,
    Standard,
);
const BOARD: Item = item(
    ["Oak board 27 mm", "Eichenbohle 27 mm", "Planche de chêne 27 mm", "Tablón de roble 27 mm"],
    64,
    14,
    Standard,
);
const BROCHURES: Item = item(
    [
        "Brochures A5, per 100",
        "Broschüren A5, je 100",
        "Brochures A5, le cent",
        "Folletos A5, por 100",
    ],
    52,
    10,
    Standard,
);
const COFFEE: Item = item(
    ["Coffee beans, 1 kg", "Kaffeebohnen, 1 kg", "Café en grains, 1 kg", "Café en grano, 1 kg"],
    16,
    8,
    Food,
);

pub(crate) static OWN_TRADES: [OwnTrade; 6] = [
    OwnTrade {
        trade: Trade {
            name: ["Bakery", "Bäckerei", "Boulangerie", "Panadería"],
            items: &[
                item(
                    ["Sourdough loaf", "Sauerteigbrot", "Pain au levain", "Hogaza de masa madre"],
                    4,
                    120,
                    Food,
                ),
                item(
                    [
                        "Croissants, tray",
                        "Hörnchen, Blech",
                        "Croissants, plateau",
                        "Cruasanes, bandeja",
                    ],
                    22,
                    20,
                    Food,
                ),
                item(
                    ["Celebration cake", "Festtagstorte", "Pièce montée", "Tarta de celebración"],
                    85,
                    4,
                    Food,
                ),
                DELIVERY,
            ],
        },
        main_supplier: &Trade {
            name: ["Flour Mills", "Mühlenwerke", "Minoterie", "Harinas"],
            items: &[
                item(
                    [
                        "Wheat flour, 25 kg",
                        "Weizenmehl 550, 25 kg",
                        "Farine T65, 25 kg",
                        "Harina de trigo, 25 kg",
                    ],
                    21,
                    40,
                    Food,
                ),
                item(
                    [
                        "Fresh yeast, case",
                        "Frischhefe, Karton",
                        "Levure fraîche, carton",
                        "Levadura fresca, caja",
                    ],
                    17,
                    6,
                    Food,
                ),
                item(
                    [
                        "Paper bags, box",
                        "Papiertüten, Karton",
                        "Sacs en papier, carton",
                        "Bolsas de papel, caja",
                    ],
                    28,
                    5,
                    Standard,
                ),
            ],
        },
        has_counter: true,
    },
    OwnTrade {
        trade: Trade {
            name: ["Motor Works", "Autowerkstatt", "Garage", "Talleres"],
            items: &[LABOUR, BRAKES, OIL],
        },
        main_supplier: &Trade {
            name: ["Auto Parts", "Autoteile", "Pièces Auto", "Recambios"],
            items: &[BRAKES, OIL, DELIVERY],
        },
        has_counter: true,
    },
    OwnTrade {
        trade: Trade {
            name: ["Plumbing", "Haustechnik", "Plomberie", "Fontanería"],
            items: &[LABOUR, CALL_OUT, PIPE, VALVE],
        },
        main_supplier: &Trade {
            name: ["Pipe Supplies", "Sanitärhandel", "Sanitaires", "Saneamientos"],
            items: &[PIPE, VALVE, DELIVERY],
        },
        has_counter: false,
    },
    OwnTrade {
        trade: Trade {
            name: ["Flowers", "Floristik", "Fleurs", "Floristería"],
            items: &[
                item(
                    ["Table arrangement", "Tischgesteck", "Centre de table", "Centro de mesa"],
                    38,
                    18,
                    Standard,
                ),
                item(
                    [
                        "Reception bouquet",
                        "Empfangsstrauß",
                        "Bouquet d'accueil",
                        "Ramo para recepción",
                    ],
                    55,
                    8,
                    Standard,
                ),
                item(
                    ["Fruit basket", "Obstkorb", "Corbeille de fruits", "Cesta de frutas"],
                    32,
                    6,
                    Food,
                ),
                DELIVERY,
            ],
        },
        main_supplier: &Trade {
            name: ["Growers", "Gärtnerei", "Pépinières", "Viveros"],
            items: &[
                item(
                    [
                        "Roses, bunch of 20",
                        "Rosen, 20er Bund",
                        "Roses, botte de 20",
                        "Rosas, paquete de 20",
                    ],
                    19,
                    25,
                    Standard,
                ),
                item(
                    [
                        "Kitchen herbs, tray",
                        "Küchenkräuter, Kiste",
                        "Aromates, plateau",
                        "Aromáticas, bandeja",
                    ],
                    14,
                    12,
                    Food,
                ),
                DELIVERY,
            ],
        },
        has_counter: true,
    },
    OwnTrade {
        trade: Trade {
            name: ["Design Studio", "Designbüro", "Studio Graphique", "Estudio Gráfico"],
            items: &[
                item(
                    ["Logo design", "Logoentwicklung", "Création de logo", "Diseño de logotipo"],
                    900,
                    1,
                    Service,
                ),
                item(
                    [
                        "Web design, days",
                        "Webdesign, Tage",
                        "Conception web, jours",
                        "Diseño web, jornadas",
                    ],
                    480,
                    6,
                    Service,
                ),
                BROCHURES,
            ],
        },
        main_supplier: &Trade {
            name: ["Printers", "Druckerei", "Imprimerie", "Imprenta"],
            items: &[
                BROCHURES,
                item(["Posters A1", "Plakate A1", "Affiches A1", "Carteles A1"], 9, 40, Standard),
                DELIVERY,
            ],
        },
        has_counter: false,
    },
    OwnTrade {
        trade: Trade {
            name: ["Joinery", "Tischlerei", "Menuiserie", "Carpintería"],
            items: &[
                LABOUR,
                BOARD,
                item(
                    ["Fitted shelving", "Einbauregal", "Étagère sur mesure", "Estantería a medida"],
                    740,
                    3,
                    Standard,
                ),
            ],
        },
        main_supplier: &Trade {
            name: ["Timber", "Holzhandel", "Scierie", "Maderas"],
            items: &[
                BOARD,
                item(
                    [
                        "Birch plywood 18 mm",
                        "Birkensperrholz 18 mm",
                        "Contreplaqué 18 mm",
                        "Contrachapado 18 mm",
                    ],
                    71,
                    10,
                    Standard,
                ),
                DELIVERY,
            ],
        },
        has_counter: false,
    },
];

/// Any business may buy from these.
pub(crate) static GENERAL_SUPPLIERS: [Trade; 5] = [
    Trade {
        name: ["Office Supplies", "Bürobedarf", "Papeterie", "Papelería"],
        items: &[
            item(
                [
                    "Copy paper A4, box",
                    "Kopierpapier A4, Karton",
                    "Papier A4, carton",
                    "Papel A4, caja",
                ],
                24,
                6,
                Standard,
            ),
            item(["Toner, black", "Toner, schwarz", "Toner noir", "Tóner negro"], 68, 3, Standard),
            COFFEE,
        ],
    },
    Trade {
        name: ["Cleaning", "Gebäudereinigung", "Nettoyage", "Limpiezas"],
        items: &[
            item(
                [
                    "Cleaning, visits",
                    "Unterhaltsreinigung",
                    "Entretien des locaux",
                    "Limpieza del local",
                ],
                62,
                8,
                Service,
            ),
            item(
                [
                    "Hand towels, case",
                    "Papierhandtücher",
                    "Essuie-mains, carton",
                    "Toallas de papel, caja",
                ],
                27,
                4,
                Standard,
            ),
        ],
    },
    Trade {
        name: ["Electrical", "Elektrotechnik", "Électricité", "Electricidad"],
        items: &[
            LABOUR,
            CALL_OUT,
            item(
                ["LED panel 40 W", "LED-Panel 40 W", "Dalle LED 40 W", "Panel LED 40 W"],
                44,
                12,
                Standard,
            ),
        ],
    },
    Trade {
        name: ["Computers", "Systemhaus", "Informatique", "Informática"],
        items: &[
            item(
                ["Support, hours", "Support, Std.", "Assistance, heures", "Soporte, horas"],
                80,
                7,
                Service,
            ),
            item(
                [
                    "Laptop 14 inch",
                    "Notebook 14 Zoll",
                    "Portable 14 pouces",
                    "Portátil 14 pulgadas",
                ],
                820,
                2,
                Standard,
            ),
        ],
    },
    Trade {
        name: ["Workwear", "Berufskleidung", "Vêtements Pro", "Uniformes"],
        items: &[
            item(
                ["Embroidered jacket", "Jacke, bestickt", "Veste brodée", "Chaqueta bordada"],
                46,
                8,
                Standard,
            ),
            item(
                [
                    "Safety shoes, pair",
                    "Sicherheitsschuhe",
                    "Chaussures de sécurité",
                    "Calzado de seguridad",
                ],
                59,
                4,
                Standard,
            ),
            DELIVERY,
        ],
    },
];

/// It bills every month, and brings an unpaid balance forward.
pub(crate) static TELEPHONE_COMPANY: Trade = Trade {
    name: ["Telecom", "Netzdienste", "Télécom", "Telecomunicaciones"],
    items: &[
        item(
            ["Business broadband", "Internetanschluss", "Abonnement fibre", "Cuota de fibra"],
            49,
            1,
            Standard,
        ),
        item(
            ["Call charges", "Verbindungsentgelte", "Communications", "Consumo de llamadas"],
            23,
            1,
            Standard,
        ),
    ],
};

/// It gives till receipts.
pub(crate) static SHOP: Trade = Trade {
    name: ["Stores", "Markt", "Supérette", "Supermercado"],
    items: &[
        item(["Milk 1 l", "Milch 1 l", "Lait 1 l", "Leche 1 l"], 2, 6, Food),
        item(["Biscuits", "Kekse", "Biscuits", "Galletas"], 3, 3, Food),
        item(["Bin bags", "Müllbeutel", "Sacs poubelle", "Bolsas de basura"], 5, 3, Standard),
        item(["Batteries AA", "Batterien AA", "Piles AA", "Pilas AA"], 8, 2, Standard),
    ],
};

pub(crate) const CUSTOMERS: Phrase = [
    "Hotel|Dental Practice|Lettings|Brewery|Care Home|Logistics|Golf Club|Catering",
    "Hotel|Zahnklinik|Hausverwaltung|Brauerei|Seniorenheim|Spedition|Golfpark|Catering",
    "Hôtel|Clinique|Immobilière|Brasserie|Résidence|Transports|Golf|Traiteur",
    "Hotel|Clínica|Inmobiliaria|Cervecería|Residencia|Transportes|Club de Golf|Catering",
];
