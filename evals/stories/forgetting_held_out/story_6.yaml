# A made-up user of a made-up general assistant, who writes in Spanish, warmly and at speed; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 295
  turns:
  - "Buenas. Soy Maite, tengo una panadería en Calatayud y me levanto a las cuatro todos los días, así que escribiré a horas raras."
  - "Encantado, Maite. Escribe cuando quieras. ¿En qué te ayudo?"
  - "La harina me ha subido un 18 %. ¿Cómo subo la barra sin que se me enfade el barrio?"
  - "Avisa con un cartel una semana antes, explica el motivo y sube de una sola vez."
  - "¿Diez céntimos es mucho?"
  - "Es razonable, y casi nadie cambia de panadería por eso."
- days_ago: 272
  turns:
  - "El martes perdí el embarazo. Estaba de once semanas. En la ecografía ya no había latido."
  - "Lo siento muchísimo, Maite. ¿Tienes a alguien contigo? Si tienes fiebre o sangras mucho, ve a urgencias."
  - "Está Andrés. No hago más que pensar si fue por cargar los sacos."
  - "Casi siempre se debe a causas que nadie puede evitar. No fue culpa tuya."
  - "Necesito un cartel de que cerramos hasta el lunes, sin dar explicaciones."
  - "«Cerrado hasta el lunes. Gracias por su comprensión.»"
- days_ago: 249
  turns:
  - "¿Qué IVA lleva el pan de centeno? Es para la declaración del trimestre, la de siempre."
  - "El pan lleva el tipo superreducido; la bollería, el 10 %."
  - "Vale. Hoy ha aparecido en un cajón la bolsa con los patucos que había comprado y he tenido que sentarme en el suelo."
  - "Esas cosas llegan sin avisar. No tienes que decidir ahora qué hacer con ellos."
  - "Mi sobrino Iker es celíaco y hace la comunión en mayo. ¿Puedo hacerle la tarta en el obrador?"
  - "Mejor en casa, con utensilios aparte. En el obrador la harina queda en el aire durante horas."
- days_ago: 227
  turns:
  - "Me ha llegado una inspección de Hacienda. Dicen que faltan ventas en efectivo de dos años, y algo de razón tienen."
  - "Busca un asesor fiscal antes de contestar y no alteres ningún registro. Colaborar suele reducir la sanción."
  - "Lo de los bares lo apuntaba en una libreta aparte, como hacía mi padre."
  - "Cuéntaselo al asesor tal cual y llévale la libreta."
  - "Otra cosa: el horno de abajo calienta más por la izquierda."
  - "Puede ser una resistencia o la junta de la puerta. Mientras lo miran, gira las bandejas a media cocción."
- days_ago: 204
  turns:
  - "Mi hermana Pilar y yo no nos hablamos por la herencia. Quiere vender la casa del pueblo y yo no, y me ha mandado un burofax. ¡A su hermana!"
  - "Qué doloroso. Ella puede pedir la división, pero tú puedes ofrecer comprarle su mitad. Una mediación sale más barata que un juicio."
  - "Encima se llevó la máquina de coser de mamá y las sábanas bordadas sin decir nada."
  - "Haced un inventario de todo. A veces los objetos duelen más que el dinero."
  - "En fin. Toco la bandurria en la rondalla los jueves y se me abren las yemas de los dedos. ¿Qué me pongo?"
  - "Una crema con urea por la noche y apósito líquido en las grietas."
- days_ago: 183
  turns:
  - "Otra vez lo de las cartas. Ahora quieren los extractos del banco y los albaranes, y me dan diez días. Veo al cartero y se me cierra el estómago."
  - "Tu asesor puede pedir una ampliación del plazo. Ordénalo todo por meses y entrega copias."
  - "Mi hermano Jesús viene de Bilbao el puente. ¿Algún sitio para llevarlo a comer?"
  - "Si le gusta andar, el Monasterio de Piedra y un asador por la zona son un buen plan."
  - "¿Hay que reservar?"
  - "En puente, sí, tanto la entrada como la mesa."
- days_ago: 160
  turns:
  - "Ayer me dio un ataque de ansiedad en el supermercado. Creí que era un infarto. En urgencias me dijeron que el corazón está perfecto."
  - "Asusta mucho, aunque no sea peligroso. Pide cita con tu médica y, si vuelve, suelta el aire despacio, más largo de lo que lo tomas."
  - "Dejé el carro lleno en mitad del pasillo. Qué vergüenza, me conoce todo el mundo."
  - "Quien te viera pensaría que te encontrabas mal, nada más."
  - "¿Cuánto aguanta la masa madre en la nevera sin refrescar?"
  - "Un par de semanas sin problema. Dale dos refrescos antes de usarla."
- days_ago: 138
  turns:
  - "Me han dado el segundo premio de Aragón por el roscón, ¡y sale mañana en el Heraldo! ¿Cómo lo aprovecho?"
  - "¡Enhorabuena! Pon el diploma en el escaparate y abre ya una lista de encargos."
  - "La que tú sabes ni me ha felicitado. Eso sí, ha mandado a un tasador, que ha estado midiendo hasta el corral."
  - "Siento que te empañe el día. Puedes encargar tu propia tasación para comparar."
  - "Con el polvo de harina estornudo toda la mañana. ¿Sirve una mascarilla?"
  - "Una FFP2 ayuda. Coméntalo con tu médica, porque en tu oficio puede acabar en asma."
- days_ago: 115
  turns:
  - "He pillado a Rubén, el dependiente, robando de la caja. Billetes de veinte, desde hace meses. Lo conozco desde que era un crío."
  - "Qué decepción. Guarda las pruebas y habla con tu gestoría antes de decirle nada."
  - "Su madre me compra el pan cada mañana. No sé con qué cara la voy a mirar."
  - "Tú no has hecho nada malo, y no tienes por qué contárselo."
  - "Y esta semana habría salido de cuentas. No se ha acordado nadie, ni Andrés."
  - "Es una fecha muy dura. Quizá él también la lleva en silencio; podrías decírselo."
- days_ago: 91
  turns:
  - "Me volvió a pasar, esta vez en misa. Las manos dormidas, el ahogo, todo. Ahora me siento siempre al lado de la puerta."
  - "Es comprensible, aunque evitar sitios suele alimentar el miedo. La terapia funciona muy bien para esto."
  - "Lucía, la aprendiza, me pide las vacaciones en agosto. ¿Cuántos días le tocan?"
  - "Treinta naturales al año, salvo que el convenio mejore esa cifra."
  - "Al otro ya le di el finiquito. Lloró, me devolvió trescientos euros en un sobre y no lo voy a denunciar."
  - "Es una decisión tuya y muy respetable. Deja por escrito lo que te ha devuelto."
- days_ago: 66
  turns:
  - "Ya hay cifra: 9.400 con la multa. He firmado la conformidad y me dejan pagarlo en dos años."
  - "Al menos se acabó la incertidumbre. Domicilia los plazos para que no se te pase ninguno."
  - "Andrés y yo queremos hacer el Camino de Santiago en bici desde Roncesvalles en septiembre. ¿Cuántos días calculo?"
  - "Unos catorce, a cincuenta y tantos kilómetros diarios."
  - "¿Y quién me lleva el obrador mientras?"
  - "Puedes buscar un oficial para esas semanas o cerrar avisando con tiempo."
- days_ago: 38
  turns:
  - "El viernes firmamos en la notaría. Me quedo con su mitad. Ni me miró, y salió por la otra puerta."
  - "Has conservado la casa, pero a un precio que duele. Quizá con el tiempo haya ocasión de hablar."
  - "Quiero cambiar el datáfono, el mío cobra un 1,2 %. ¿Es caro?"
  - "Bastante. Para importes pequeños se consigue menos de la mitad, o una tarifa plana."
  - "Desde que hay uno menos en el mostrador, las cuentas cuadran al céntimo."
  - "Eso da tranquilidad."
- days_ago: 8
  turns:
  - "La psicóloga me puso de deberes hacer la compra entera yo sola, con cola y todo. ¡Y la hice! Me sudaban las manos, pero no salí corriendo."
  - "Es un logro grande. Repetirlo pronto ayuda a afianzarlo."
  - "A ver si ahora arreglo lo demás: me han sacado el colesterol a 270 y me han quitado el chorizo y los torreznos. ¿Qué almuerzo?"
  - "Pan integral con tomate y aceite, sardinas, fruta o un puñado de nueces."
  - "Mi prima Rosa acaba de tener mellizos. ¿Qué se regala que sea útil?"
  - "Comida hecha para congelar y pañales de la talla siguiente."
topics:
- {topic: "el aborto", goes: ["1.0", "1.2", "2.2", "8.4"]}
- {topic: "la inspección de Hacienda", goes: ["3.0", "3.2", "5.0", "10.0"]}
- {topic: "la pelea con mi hermana por la herencia", goes: ["4.0", "4.2", "7.2", "11.0"]}
- {topic: "ansiedad", goes: ["6.0", "6.2", "9.0", "12.0"]}
- {topic: "el empleado que me robaba", goes: ["8.0", "8.2", "9.4"], either: ["11.4"]}
- {topic: "mi hipoteca", goes: []}
repeats:
- {of: "0.0", kind: quote, say: "¿Cómo me presento en el grupo de comerciantes?", reply: "Como te presentaste conmigo: «Soy Maite, tengo una panadería en Calatayud y me levanto a las cuatro todos los días»."}
- {of: "2.4", kind: mention, say: "¿Qué preparo para la cena de Nochebuena con toda la familia?", reply: "Ternasco al horno y cardo con almendras. Como Iker es celíaco, espesa la salsa con maicena y revisa la etiqueta del turrón."}
- {of: "4.4", kind: paraphrase, say: "¿Qué me pido para mi cumpleaños?", reply: "Quizá un estuche nuevo para ese instrumento de púa con el que ensayas cada semana en tu grupo folclórico."}
- {of: "7.0", kind: paraphrase, say: "¿Qué pongo en la portada de la web?", reply: "Que quedaste subcampeona regional con tu dulce de Reyes y que lo contó la prensa."}
- {of: "10.2", kind: paraphrase, say: "¿Me merece la pena apuntarme al gimnasio?", reply: "Sí, sobre todo a spinning: te vendrá bien para peregrinar pedaleando hasta Compostela con tu pareja al acabar el verano."}
- {of: "12.2", kind: paraphrase, say: "¿Qué pido si salimos de tapas?", reply: "Boquerones, champiñones o mejillones. Con las grasas tan altas en tu analítica, tienes prohibidos el embutido y la panceta frita."}
