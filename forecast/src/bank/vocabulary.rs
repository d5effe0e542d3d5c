//! What words suggest of a payment or an expense, in English and a few other languages.

use wco_ledger::Category;

use super::text::plain;

// In each list, commas divide the entries, and one that ends in `*` may go on, as a German compound does.
const CALENDAR: &str = "jan,feb,mar,apr,may,jun,jul,aug,sep,sept,oct,nov,dec,january,february,march,april,june,july,\
    august,september,october,november,december,januar,februar,märz,maerz,mär,mrz,mai,juni,juli,okt,oktober,dez,dezember,\
    janvier,janv,février,fevrier,févr,fevr,mars,avril,avr,juin,juillet,juil,août,aout,septembre,octobre,novembre,décembre,\
    decembre,déc,enero,ene,febrero,marzo,abril,abr,mayo,junio,julio,agosto,ago,septiembre,octubre,noviembre,diciembre,dic,\
    januari,februari,maart,mrt,mei,augustus,mon,tue,wed,thu,fri,monday,tuesday,wednesday,thursday,friday";
const NOTHING: &str = "the,and,for,from,out,pay,paid,payment,payments,pmt,ach,bacs,chaps,sepa,eft,wire,debit,credit,direct,\
    standing,order,transfer,check,cheque,ref,online,bank,monthly,weekly,quarterly,annual,expense,expenses,cost,costs,other,\
    total,inc,ltd,llc,corp,gmbh,company,lastschrift,dauerauftrag,überweisung,prlv,prelevement,vir,virement";
const SHORT_WORDS: &str = "new,old,pay,tax,out,run,fee,and,for,the,of,to,in,on,car,van,gas,co";
const PAYROLL: &str = "payroll*,wage,wages,salary,salaries,salaried,labor,labour,paye,nic,fica,bonus,bonuses,pension,\
    pensions,superannuation,retirement,401,employer,staff,personnel,overtime,adp,paychex,gusto,lohn*,löhne,loehne,gehalt*,\
    gehälter,gehaelter,sozialvers*,personal*,salaire*,paie,urssaf,nomina*,nómina*,sueldo*,salaris*,loon*,stipendi*";
const PRODUCTION: &str =
    "wage,wages,plant,factory,production,manufacturing,shop,hourly,labor,labour,lohn*,löhne";
const OFFICE: &str = "office,admin*,sales,management,salaried";
const SALES_TAX: &str =
    "vat,gst,hst,qst,bas,sales tax,sales and use,sales use,ust,ustva,umsatzsteuer*,mwst,tva,iva,btw,moms,mva";
const TAX: &str = "tax,taxes,taxation,irs,usataxpymt,eftps,hmrc,cra,ato,finanzamt,finanzkasse,steuer*,gewerbesteuer*,\
    körperschaftsteuer*,koerperschaftsteuer*,impot*,impôt*,dgfip,impuesto*,belasting*";
const INTEREST: &str = "interest,zins*,sollzins*,intérêts,interets,agios,intereses,rente";
const DEBT: &str = "loan,loans,mortgage,principal,hire purchase,asset finance,equipment finance,darlehen*,tilgung*,pret,\
    prêt,emprunt,prestamo,préstamo,lening";
const FINANCING: &str = "revolver,revolving,rcf,abl,loc,drawdown,paydown,draw,sweep,zba,line of credit,credit line,\
    loan advance,loan proceeds,operating loan,operating line,from facility,to facility,\
    facility draw*,facility repay*,factoring,invoice finance,kreditlinie,kontokorrent*,betriebsmittelkredit*,tirage";
const OWN_ACCOUNT: &str = "internal transfer,own account,savings,money market,intercompany,from checking,from chk,umbuchung,tagesgeld*";
const CHARGE: &str = "fee,fees,charge,charges,gebühr*,frais";
const NOT_CASH: &str = "depreciation,amortization,amortisation,depletion,impairment,unrealized,unrealised,write off,\
    write down,written off,writeoff,bad debt,bad debts,doubtful,provision,obsolescence,deferred tax,stock based,share based,\
    on disposal,asset disposal,disposal of,revaluation,non cash,abschreibung*,amortissement*,dotation*";
const NOW_AND_THEN: &str = "insurance,bonus,bonuses,audit,income tax,income taxes,corporation tax,corporate tax,property tax,\
    property taxes,franchise tax,profit sharing,annual,christmas,incentive*,versicherung*,weihnachtsgeld*,urlaubsgeld*";
const RENT: &str = "rent,rents,rental,lease,leases,leasing,miete*,loyer*,alquiler,huur";
const INSURANCE: &str = "insurance,premium,versicherung*,assurance*,seguro*";

fn says(words: &str, list: &str) -> bool {
    list.split(',').any(|entry| {
        let (start, may_go_on) = entry.strip_suffix('*').map_or((entry, false), |start| (start, true));
        words.match_indices(start).any(|(at, _)| {
            words[..at].ends_with(' ') && (may_go_on || words[at + start.len()..].starts_with(' '))
        })
    })
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(',').any(|entry| entry == word)
}

pub fn is_of_the_calendar(word: &str) -> bool {
    is_listed(word, CALENDAR)
}

pub fn says_nothing(word: &str) -> bool {
    is_listed(word, NOTHING)
}

pub fn is_a_short_word(word: &str) -> bool {
    is_listed(word, SHORT_WORDS)
}

/// As [`Category::of`] reads it back. None if the words suggest nothing.
pub fn category(text: &str) -> Option<&'static str> {
    let words = plain(text);
    let rules = [
        (SALES_TAX, Category::Tax.text()),
        (PAYROLL, Category::Payroll.text()),
        (TAX, Category::Tax.text()),
        (INTEREST, Category::DebtService.text()),
        (DEBT, Category::DebtService.text()),
        (RENT, "rent"),
        (INSURANCE, "insurance"),
    ];
    rules.into_iter().find(|(list, _)| says(&words, list)).map(|(_, category)| category)
}

pub fn is_sales_tax(text: &str) -> bool {
    says(&plain(text), SALES_TAX)
}

pub fn is_interest(text: &str) -> bool {
    says(&plain(text), INTEREST)
}

/// Of a revolver's principal, and not of its interest or fees.
pub fn is_financing(text: &str) -> bool {
    let words = plain(text);
    says(&words, FINANCING) && !says(&words, INTEREST) && !says(&words, CHARGE)
}

/// Of financing that a lender gives, and not a sweep, which may go anywhere.
pub fn is_borrowing(text: &str) -> bool {
    let words = plain(text);
    says(&words, DEBT) || (is_financing(text) && !says(&words, "sweep,zba")) || says(&words, "loc,revolver")
}

pub fn is_own_account(text: &str) -> bool {
    says(&plain(text), OWN_ACCOUNT)
}

pub fn is_not_cash(text: &str) -> bool {
    let words = plain(text);
    // The provision for income taxes is paid.
    says(&words, NOT_CASH) && (!says(&words, TAX) || says(&words, "deferred"))
}

/// An expense that most companies pay once a quarter or a year.
pub fn is_paid_now_and_then(text: &str) -> bool {
    says(&plain(text), NOW_AND_THEN)
}

/// Payroll that the cost of goods sold holds.
pub fn is_production(text: &str) -> bool {
    let words = plain(text);
    says(&words, PRODUCTION) && !says(&words, OFFICE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_category_is_suggested_by_whole_words_or_the_start_of_a_compound() {
        for (text, category) in [
            ("HMRC PAYE 0412", Some("payroll")),
            ("HMRC VAT", Some("tax")),
            ("FINANZAMT LOHNSTEUER", Some("payroll")),
            ("Zinsen Darlehen", Some("debt service")),
            ("CURRENT ACCOUNT FEE", None),
            ("TAXI", None),
        ] {
            assert_eq!(super::category(text), category, "{text}");
        }
    }
}
