"""What the columns of a roster are called, by each LMS and by people."""

import re
import unicodedata
from collections.abc import Mapping

from poolquiz.manifest import Lms
from poolquiz.reading.table import Row

# By field of `Student`. Of two columns for one field, the one whose heading is listed first wins.
_HEADINGS = {
    "name": "student name, full name, name, student, names, students, student names, display name,"
    " participant, participants, learner, pupil, candidate, first name / last name,"
    " vollständiger name, nom complet, étudiant, nom et prénom, nombre completo, alumno,"
    " estudiante, nombre y apellidos, nome completo, aluno, naam, namn, navn, фио, 姓名, 氏名,"
    " 名前, 성명, الاسم",
    "first_name": "first name, given name, given names, forename, first, vorname, prénom, nombre,"
    " nome, voornaam, förnamn, fornavn, etunimi, imię, křestní jméno, ad, имя, ім'я, 名, 이름,"
    " الاسم الأول",
    "last_name": "last name, surname, family name, last, nachname, nom de famille, nom,"
    " apellido(s), apellido, sobrenome, apelido, cognome, achternaam, efternamn, etternavn,"
    " efternavn, sukunimi, nazwisko, příjmení, soyad, фамилия, прізвище,"
    " 姓, 姓氏, 성, الاسم الأخير",
    "sis_id": "sis user id, org defined id, student id, id number, student number, matrikelnummer,"
    " id-nummer, numéro d'identification, número de id, número de identificação,"
    " codice identificativo, индивидуальный номер, 学号, 學號, 学籍番号, idナンバー, 학번, id, sid",
    "username": "sis login id, username, login, login id, net id, anmeldename, benutzername,"
    " nom d'utilisateur, nombre de usuario, gebruikersnaam, логин, 用户名, ユーザ名",
    "email": "email address, email, mail, e-mail-adresse, adresse de courriel, courriel,"
    " dirección de correo, correo, endereço de email, indirizzo email, e-mailadres,"
    " адрес электронной почты, 电子邮件地址, メールアドレス",
    "section": "section",
}
_ANOTHER_ID = re.compile(
    r"\bid\b|^(student|matri|roll|reg|enrol|candidate|admission).*(\bno|nr|num|number|id)\W*$"
)
_NOT_THE_STUDENT = re.compile(r"\b(course|class|section|group|integration)\b|\(\d+\)|[\[|]")


def _plain(heading: str) -> str:
    """Without case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading.casefold()))


_FIELDS = {
    _plain(heading): (field, rank)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}


def columns_of(header: Row) -> dict[str, int]:
    """The column of each field that this row names."""
    found = []
    for column, heading in enumerate(header):
        words = heading.casefold().replace("_", " ")
        if known := _FIELDS.get(_plain(heading)):
            found.append((known[1], column, known[0]))
        elif len(words) < 30 and _ANOTHER_ID.search(words) and not _NOT_THE_STUDENT.search(words):
            found.append((len(_FIELDS), column, "sis_id"))
    columns = {field: column for _, column, field in sorted(found, reverse=True)}
    if _is_canvas(header):
        columns["lms_id"] = list(map(_plain, header)).index("id")
        if _plain(header[columns["sis_id"]]) != "sisuserid":
            del columns["sis_id"]
    return columns


def _is_canvas(header: Row) -> bool:
    headings = set(map(_plain, header))
    with_sis = "id" in headings and bool({"sisloginid", "sisuserid"} & headings)
    return with_sis or header[:3] == ["Student", "ID", "Section"]


def lms_of(header: Row, columns: Mapping[str, int]) -> Lms | None:
    headings = [_plain(heading) for heading in header if heading]
    if _is_canvas(header):
        return "canvas"
    if {"orgdefinedid", "endoflineindicator"} & set(headings):
        return "brightspace"
    if headings[:3] == ["lastname", "firstname", "username"] or (
        "username" in headings and {"lastaccess", "availability"} & set(headings)
    ):
        return "blackboard"
    # Moodle's headings are translated, and each site chooses its identifiers.
    if (
        {"first_name", "last_name"} <= columns.keys()
        and {"email", "username", "sis_id"} & columns.keys()
        and not {"id", "studentid", "studentnumber"} & set(headings)
    ):
        return "moodle"
    return None
