import { applyRewrites, type Rewrite } from './patterns.ts';

/** Maps an English phrase to its equivalents in Spanish, Portuguese, French, Italian, German, Dutch and Russian. */
const GLOSSARY: Record<string, string> = {
  column:
    '(?:(?:la|a|na|nella|die|der|de) )?(?:columna|coluna|colonne|colonna|spalte|kolom|столб[а-я]{2}|колонк[а-я])',
  'i choose':
    '(?:yo |eu )?(?:elijo|escojo|juego|jugaré|voy a (?:jugar|colocar|poner|elegir)|coloco|pongo|escolho|jogo|vou (?:jogar|colocar|escolher))|je (?:choisis|joue|place|mets|vais (?:jouer|placer|choisir))|scelgo|gioco|metto|ich (?:wähle|spiele|nehme|setze)|(?:wähle|spiele|nehme|setze) ich|ik (?:kies|speel)|(?:я )?(?:выбираю|хожу|ставлю|играю)',
  'my move':
    'mi (?:jugada|movimiento|elección)|minha (?:jogada|escolha)|mon (?:coup|choix)|la mia (?:mossa|scelta)|mein zug|meine wahl|mijn zet|мой (?:ход|выбор)',
  answer:
    '(?:(?:mi|minha|ma|meine|мой) )?(?:respuesta|resposta|réponse|risposta|antwort|antwoord|ответ)(?: finale?)?',
  'the best move':
    'la mejor jugada|el mejor movimiento|a melhor jogada|le meilleur coup|la mossa migliore|der beste zug|de beste zet|лучший ход',
  'my piece':
    'mi (?:ficha|pieza)|(?:a )?minha peça|mon (?:jeton|pion)|la mia pedina|meinen stein|mijn schijf|фишку',
  is: 'es|é|est|è|ist|está',
  in: 'en|em|dans|в',
  or: 'ou|oder|oppure|или|(?<=\\d )(?:o|of)(?= (?:la |column )?\\d)',
  if: 'si|se|wenn|als|если',
  not: 'não|pas|non|nicht|niet|не',
  so: 'así que|por eso|então|donc|quindi|deshalb|daher|поэтому',
  but: 'pero|mas|mais|aber|maar|но',
  to: 'para|pour|um|чтобы',
  full: 'llena|cheia|pleine|piena|voll|заполнен[а]?',
  'wait,': 'espera|attends|attendez|aspetta|warte|nein|подожди(?:те)?|нет',
};

const WORDS: readonly Rewrite[] = Object.entries(GLOSSARY).map(([english, foreign]) => [
  new RegExp(`(?<![\\p{L}'-])(?:${foreign})(?![\\p{L}'-])`, 'gu'),
  english,
]);

/** Rewrites key Chinese, Japanese and Korean phrases in English. They need no spaces, and the verb may come last. */
const EAST_ASIAN: readonly Rewrite[] = [
  [/第? ?(?<![\d.-])(\d{1,3}) ?(?:列目?|번 ?열|열)/g, ' column $1 '],
  [/列 ?(?=\d)/g, ' column '],
  [
    /(?:私は ?)?(column \d{1,3}) ?(?:[をに](?:選びます|選択します|置きます|します)|[을를에] ?(?:선택합니다|선택하겠습니다|두겠습니다))/g,
    ' i choose $1 ',
  ],
  [/我(?:会|将|决定)?(?:选择|選擇|选|選|下在|落在|放在|下)在?/g, ' i choose '],
  [/(?:我的|最终|私の)?(?:答案|选择(?=[是:])|答え|回答|정답|답)(?:是|は)?/g, ' answer: '],
  [/如果|假如|もし|만약/g, ' if '],
  [/或者?|还是|または|또는/g, ' or '],
  [/所以|因此/g, ' so '],
  [/已?满了?/g, ' is full '],
  [/等等|不对|いや/g, ' wait, '],
  [/です|입니다/g, ''],
];

/** Translates the few words that state, negate or suppose a choice, so that the English patterns can read the reply. */
export function translate(text: string): string {
  return applyRewrites(applyRewrites(text, WORDS), EAST_ASIAN).replace(/ +/g, ' ');
}
